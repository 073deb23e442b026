# The steps of the composite action, against a local clone.

new_project game
open_pull_request
blocks run_job action "$SOURCE/action.yml"
but_not Upstream.cpp
