package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	desktop = 1280
	phone   = 390
)

func TestTheStoryIsToldInOrder(t *testing.T) {
	b := open(t, desktop, fixtures+"claude/coding.jsonl")
	b.expect(`texts(".remark").includes("One failure. Let me look at the code.")`, "true")
	b.expect(`texts(".answer code").includes("total()")`, "true")
	b.expect(`shown(".step").at(-1).matches(".answer")`, "true")

	b = open(t, desktop, fixtures+"claude/multi-turn.jsonl")
	b.expect(`shown(".answer").length`, "3")
}

func TestASubagentIsFoldedUnderItsCall(t *testing.T) {
	b := open(t, desktop, fixtures+"claude/subagent-nested-forward.jsonl")
	b.expect(`all(".call .call .call").length > 0 && shown(".call .call").length`, "0")
	b.click(".call:has(.call) > summary")
	b.expect(`shown(".call .call").length > 0`, "true")
}

func TestCallsWithoutTimesAreInTheOrderTheyStarted(t *testing.T) {
	b := open(t, desktop, oneRun(t, "Done.", func(r *recording) {
		r.reply(object{"type": "tool_use", "id": "slow", "name": "Bash", "input": object{"command": "first"}})
		r.shell("second", "ok", false)
		result := object{"type": "tool_result", "tool_use_id": "slow", "content": "ok"}
		r.add(object{"type": "user", "message": object{"content": []object{result}}})
	}))
	b.expect(`texts(".call summary code")`, "first|second")
}

func TestLinksLeadToCalls(t *testing.T) {
	log := oneRun(t, "Done.", func(r *recording) {
		for i := range 300 {
			r.shell(fmt.Sprint("echo ", i), "ok", false)
			if i == 250 {
				r.deny("git push")
			}
		}
	})
	const arrival = `inSight(one(":target")) && one(":target").open && one(":target summary code").textContent`
	for _, link := range []string{".finding a", ".lane rect.denied"} {
		b := open(t, desktop, log)
		b.click(link)
		b.expect(arrival, "git push")
	}

	b := open(t, desktop, log)
	b.click(".call:nth-child(40) > summary")
	b.do(chromedp.Reload())
	b.expect(arrival, "echo 39")
}

func TestNoLinkIsDead(t *testing.T) {
	b := open(t, desktop, fixtures+"claude")
	const targets = `all('a[href^="#"]').map((a) => a.getAttribute("href").slice(1))`
	b.expect(targets+`.filter((id) => !document.getElementById(id))`, "")
}

func TestProblemsOnlyKeepsFailedRuns(t *testing.T) {
	b := open(t, desktop, fixtures+"claude")
	failed := b.eval(`all(".runs .fail").length`)
	b.click("[name=problems]")
	b.expect(`shown(".runs tbody tr").length < all(".run").length && shown(".runs .fail").length`, failed)
	b.click(".runs .fail")
	b.expect(`inSight(one(":target")) && shown(".run .finding").length > 0`, "true")
	b.click("#search a")
	b.expect(`inSight(one("#runs"))`, "true")
}

func TestRunsAreSortedAndSearched(t *testing.T) {
	b := open(t, desktop, fixtures+"claude")
	b.click(".runs th:nth-child(6) button")
	const costs = `all(".runs td:nth-child(6)").map((cell) => Number(cell.textContent.match(/[\d.]+/) ?? -1))`
	b.expect(costs+`.every((cost, i, list) => i === 0 || cost <= list[i - 1])`, "true")

	b.search("invalid api key")
	b.expect(`shown(".runs tbody tr").length < 10 && texts(".runs .fail").includes("run-error")`, "true")
}

func TestEachFailedRunShowsItsCause(t *testing.T) {
	var r recording
	r.begin("many")
	for range 1200 {
		r.deny("ls")
	}
	r.end("Done.", false)
	r.begin("other")
	r.end("The disk is full", true)
	b := open(t, desktop, r.save(t))
	b.expect(`texts(".runs .verdict")`, "✗ denied|✗ run-error")
	b.expect(`all(".run").map((run) => run.querySelectorAll(".finding").length)`, "1,1")
	b.expect(`texts("#run-2 .finding").includes("The disk is full")`, "true")
}

func TestEditsShowTheirHunks(t *testing.T) {
	edit := object{"file_path": "/w/a.py", "old_string": "x", "new_string": "y", "replace_all": true}
	var hunks []object
	for _, line := range []int{3, 40, 77} {
		hunks = append(hunks, object{"oldStart": line, "newStart": line, "lines": []string{" def f():", "-x", "+y"}})
	}
	b := open(t, desktop, oneRun(t, "Done.", func(r *recording) {
		r.call("Edit", edit, "ok", false, object{"filePath": "/w/a.py", "structuredPatch": hunks})
		r.call("Edit", edit, "String not found", true, nil)
	}))
	b.expect(`all(".call.ok .hunk .added").map((line) => line.dataset.new)`, "4,41,78")
	b.expect(`all(".call.ok .hunk").length + " " + all(".file .hunk").length`, "3 3")
	b.click(".call.error > summary")
	b.expect(`texts(".unapplied .caption")`, "Not applied")
	b.expect(`getComputedStyle(one(".unapplied .added")).backgroundColor`, "rgba(0, 0, 0, 0)")
}

func TestACommandIsShownAsTyped(t *testing.T) {
	const command = "python3 -c \"\nimport re\nprint(re.sub('\\\\s', \\\"<b>\\\", 'a b'))\n\""
	b := open(t, desktop, oneRun(t, "Done.", func(r *recording) { r.shell(command, "ok", false) }))
	b.click(".call > summary")
	b.click(".call .copy")
	b.expect(`getSelection()`, command)
}

func TestLongTextKeepsFailuresAndSaysWhereTheRestIs(t *testing.T) {
	filler := strings.Repeat("a line of output\n", 1000)
	b := open(t, desktop, oneRun(t, "Done.", func(r *recording) {
		r.shell("make test", "Exit code 1\n"+filler+"the cause\n"+filler, true)
		r.shell("cat log", filler+"the middle\n"+filler, false)
		r.call("Write", object{"file_path": "/w/new.txt", "content": filler + "the heart\n"}, "ok", false, nil)
	}))
	b.expect(`one(".error .output").textContent.includes("the cause")`, "true")
	b.expect(`/left out; .*run.jsonl:5 /.test(one(".ok .output").textContent)`, "true")
	b.expect(`one(".file").textContent.includes("the heart")`, "true")
}

func TestAPhoneShowsWholeFileNames(t *testing.T) {
	b := open(t, phone, oneRun(t, "Done.", func(r *recording) {
		for _, name := range []string{"one", "two"} {
			path := "/w/packages/library/tests/cli/commands/" + name + ".test.ts"
			r.call("Read", object{"file_path": path}, "ok", false, nil)
		}
	}))
	b.expect(`all(".call code").map((path) => path.scrollWidth <= path.clientWidth && path.lastChild.data)`,
		"one.test.ts,two.test.ts")
	b.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")

	b = open(t, phone, fixtures+"claude")
	b.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")
}

func manyCalls(t *testing.T, n int) (path string) {
	t.Helper()
	return oneRun(t, "Done.", func(r *recording) {
		for i := range n {
			r.shell(fmt.Sprint("make target", i), fmt.Sprint("built part", i), false)
		}
	})
}

func TestTheFilterStillAppliesAfterBack(t *testing.T) {
	b := open(t, desktop, manyCalls(t, 50))
	b.search("target42")
	b.expect(`texts(".step summary code")`, "make target42")
	b.do(chromedp.Navigate("about:blank"))
	b.eval("history.back()")
	b.expect(`texts(".step summary code")`, "make target42")
}

func TestFocusStaysInSight(t *testing.T) {
	b := open(t, desktop, manyCalls(t, 90))
	b.eval(`all(".call > summary").at(-1).focus()`)
	for range 60 {
		b.do(chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(chromedp.ModifierShift)))
		b.expect(`document.activeElement.matches(".call > summary") && inSight(document.activeElement)`, "true")
	}
}

func TestALargePageIsWholeAndLaysOutLittle(t *testing.T) {
	b := open(t, desktop, manyCalls(t, 20_000))
	t.Log("ms to open:", b.eval(`Math.round(performance.getEntriesByType("navigation")[0].duration)`))
	b.expect(`all(".call").length`, "20000")
	b.expect(`all(".call").at(-1).checkVisibility({ contentVisibilityAuto: true })`, "false")
	b.eval(`location.hash = "run-1-15000"`)
	b.do(chromedp.Reload())
	b.expect(`inSight(one("#run-1-15000")) && one("#run-1-15000").open`, "true")
	b.eval(`location.hash = ""`)
	b.search("part19999")
	b.expect(`all(".step:not([hidden]) summary code").map((code) => code.textContent)`, "make target19999")
}

func TestAgentTextIsInert(t *testing.T) {
	const text = "<script>document.title = 'x'</script><img src=a.png> ![b](b.png) [c](javascript:void(0)) " +
		"<javascript:void(0)> [d](https://example.invalid/\"onclick=\"x) ghp\\_0123456789abcdefghijklmnop"
	b := open(t, desktop, oneRun(t, text, func(r *recording) { r.shell(text, text, true) }))
	b.expect(`all("body script, img, [onclick]").length`, "0")
	b.expect(`all(".prose a").map((a) => a.protocol)`, "https:")
	b.expect(`texts(".answer").includes("<img src=a.png>") && texts(".answer").endsWith("[masked]")`, "true")

	// The policy would stop a script even if one got in.
	b.eval(`document.body.append(Object.assign(document.createElement("script"), { text: "window.ran = true" }))`)
	b.expect(`window.ran`, "undefined")
}
