# The steps of each CI template, installation included, against a local clone.

# job SYSTEM FILE: uelint is on the job's PATH only if the job puts it there.
job() {
    new_project "$1"
    passes "$WORK/bin/uelint" install ci "$1" --from "file://$SOURCE"
    commit_unchecked
    open_pull_request
    blocks run_job "$1" "$2"
    but_not Upstream.cpp
    echo "  $1 ... ok"
}

(
    job github .github/workflows/uelint.yml
    [[ $OUTPUT == *'::error file=Source/Game/Feed.cpp,line=5'* ]] || fail "a read-only token gave no annotation"
)
(
    job gitlab .gitlab/uelint.yml
    grep -q MB-09 "$PWD.agent/checkout/gl-code-quality-report.json"
)
(
    job azure .azure-pipelines/uelint.yml
    grep -q MB-09 "$PWD.agent/temp/uelint.xml"
)
(
    job jenkins Jenkinsfile.uelint
    grep -q MB-09 "$PWD.agent/checkout/uelint.xml"
)
