// Opens a real report in Chromium. `.ci/browser` installs what this needs, and runs it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

// Only `require` looks in NODE_PATH, which keeps node_modules out of the source tree.
const { chromium } = createRequire(import.meta.url)("playwright-core");

const MARKUP = "</script></title></code><img id=injected src=x><b id=injected>&lt;'";
const MODULE = "R&D <b id=injected>";
const project = fs.mkdtempSync(path.join(os.tmpdir(), "uelint-browser-"));
let browser;

function write(name, text) {
  fs.mkdirSync(path.dirname(path.join(project, name)), { recursive: true });
  fs.writeFileSync(path.join(project, name), text);
}

function uelint(...words) {
  const env = { ...process.env, XDG_CACHE_HOME: path.join(project, "Saved") };
  return execFileSync(process.env.UELINT, words, { cwd: project, env, encoding: "utf8" });
}

before(async () => {
  write("Game.uproject", '{"EngineAssociation": "5.4"}');
  write("Source/Game/Game.Build.cs", "");
  for (const name of ["Race.h", "Race.cpp"]) {
    write(`Source/Game/${name}`, fs.readFileSync(new URL(`../fixtures/${name}`, import.meta.url)));
  }
  uelint("baseline");
  write(`Source/Lab/${MODULE}.Build.cs`, "");
  write(
    'Source/Lab/Probe" id="injected.cpp',
    `UE_DEFINE_GAMEPLAY_TAG_STATIC(TAG_Odd, "Odd.${MARKUP}");
void UProbe::Send() { UGameplayMessageSubsystem::Get(this).BroadcastMessage(TAG_Odd, FLap()); }
void UProbe::EndPlay(const EEndPlayReason::Type Reason)
{
\tUGameplayMessageSubsystem::Get(this).UnregisterListener(Handle); // ${MARKUP}
\tSuper::EndPlay(Reason);
}
`,
  );
  uelint("report");
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, chromiumSandbox: process.getuid?.() !== 0 });
});

after(async () => {
  await browser?.close();
  fs.rmSync(project, { recursive: true });
});

async function open(options = {}) {
  const page = await browser.newPage(options);
  const surprises = [];
  page.on("console", (message) => surprises.push(message.text()));
  page.on("pageerror", (error) => surprises.push(error.message));
  page.on("request", (request) => request.isNavigationRequest() || surprises.push(request.url()));
  await page.goto(pathToFileURL(path.join(project, "uelint-report.html")).href);
  return { page, surprises };
}

const shownRules = (page) =>
  page.locator(".finding:visible").evaluateAll((items) => items.map((item) => item.dataset.rule).sort());

test("each filter shows what `check` reports for it, and they combine", async () => {
  const check = ["check", "--all", "--no-baseline", "--min-level", "note", "--fail-on", "never", "--format", "json"];
  const { findings } = JSON.parse(uelint(...check));
  const { page, surprises } = await open();
  const form = page.locator("#findings form");
  const isInLab = (finding) => finding.location.path.startsWith("Source/Lab/");
  const cases = [
    [() => form.getByLabel("Level").selectOption("warning"), (finding) => finding.level === "warning"],
    [() => form.getByLabel("Rule").selectOption("MB-12"), (finding) => finding.code === "MB-12"],
    [() => form.getByLabel("Module").selectOption(MODULE), isInLab],
    [() => form.getByLabel("New only").check(), isInLab],
    [() => form.getByRole("searchbox").fill("ENDPLAY uprobe"), (finding) => finding.symbol === "UProbe::EndPlay"],
    [() => page.locator(".tile.error").click(), (finding) => finding.level === "error"],
    [
      () => form.getByLabel("Level").selectOption("error").then(() => form.getByLabel("Module").selectOption("Game")),
      (finding) => finding.level === "error" && !isInLab(finding),
    ],
  ];
  for (const [choose, isWanted] of cases) {
    const wanted = findings.filter(isWanted).map((finding) => finding.code);
    assert.ok(wanted.length > 0 && wanted.length < findings.length, `${choose} tells nothing apart`);
    await choose();
    assert.deepEqual(await shownRules(page), wanted.sort(), `${choose}`);
    assert.equal(await form.locator("output").textContent(), `${wanted.length} of ${findings.length}`);
    await form.getByRole("button", { name: "Clear" }).click();
    assert.equal(await page.locator(".finding[hidden]").count(), 0);
  }
  assert.deepEqual(surprises, []);
});

test("a link to a rule shows it, whatever the filter", async () => {
  const { page } = await open();
  await page.getByLabel("Search the findings").fill("nothing has this text");
  assert.deepEqual(await shownRules(page), []);
  await page.locator('#trust a[href="#NA-02"]').click();
  assert.ok((await shownRules(page)).includes("NA-02"));
});

test("the map is filtered by text and by mark", async () => {
  const { page } = await open();
  const names = () => page.locator(".channel:visible .wide .hub .name").allTextContents();
  await page.getByLabel("Search the channels").fill("umarshal");
  assert.deepEqual((await names()).sort(), ["Pit.Stopped", "Race.Lap.Finished"]);
  await page.getByLabel("Marked only").check();
  assert.deepEqual(await names(), ["Pit.Stopped"]);
});

test("source text stays text, even with the security policy off", async () => {
  const { page, surprises } = await open({ bypassCSP: true });
  assert.equal(await page.locator("[id^=injected], img").count(), 0);
  assert.equal(await page.locator("script").count(), 1);
  for (const selector of ["#MB-09 .line.hit", "#MB-09 .line.removed", ".channel .hub title"]) {
    const texts = await page.locator(selector).allTextContents();
    assert.ok(texts.some((text) => text.includes(MARKUP)), `${selector}: ${texts}`);
  }
  assert.deepEqual(surprises, []);
});

test("the security policy refuses a script that is not ours", async () => {
  const { page } = await open();
  await assert.rejects(page.addScriptTag({ content: "window.ran = true" }), /Content Security Policy/);
});

test("a phone needs no sideways scrolling, and dark mode is dark", async () => {
  const { page } = await open({ viewport: { width: 360, height: 740 }, colorScheme: "dark" });
  await page.locator("details").evaluateAll((all) => all.forEach((details) => (details.open = true)));
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.ok(background.match(/\d+/g).every((part) => part < 64), background);
});
