// Package browsertest tries the HTML report in Chromium, which has to be on the PATH.
package browsertest

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

const fixtures = "../../fixtures/"

var (
	streamq string          // the program, newly built
	browser context.Context // that all tests open their tabs in
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "streamq")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	streamq = filepath.Join(dir, "streamq")
	build := exec.Command("go", "build", "-C", "../..", "-o", streamq, "./cmd/streamq")
	if out, err := build.CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, out)
	}

	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.DisableGPU, chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium refuses to start as root with it.
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	defer stop()
	browser, stop = chromedp.NewContext(allocator)
	defer stop()
	if err := chromedp.Do(browser); err != nil {
		log.Panic(err)
	}
	m.Run()
}

// A tab shows one report.
type tab struct {
	t   *testing.T
	ctx context.Context
}

// open makes the report on some logs, and opens it in a window of the given width.
func open(t *testing.T, width int64, logs ...string) tab {
	t.Helper()
	page, err := exec.Command(streamq, append([]string{"report"}, logs...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	ctx, closeTab := chromedp.NewContext(browser)
	t.Cleanup(closeTab)
	b := tab{t, ctx}
	b.do(chromedp.EmulateViewport(width, 800), chromedp.Navigate("file://"+write(t, "report.html", string(page))))
	return b
}

func write(t *testing.T, name, text string) (path string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// helpers are what the tests' expressions can use.
const helpers = `
	const one = (selector) => document.querySelector(selector);
	const all = (selector) => [...document.querySelectorAll(selector)];
	const shown = (selector) => all(selector).filter((element) => element.checkVisibility());
	const texts = (selector) => shown(selector).map((element) => element.textContent.trim()).join("|");
	const inSight = (element) => {
		const { top } = element.getBoundingClientRect();
		return element.checkVisibility() && top >= one("#search").getBoundingClientRect().bottom && top < innerHeight;
	};`

func (b tab) eval(expression string) string {
	script := fmt.Sprintf("{%s; String(%s)}", helpers, expression)
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](script))
	if err != nil {
		return err.Error()
	}
	return value
}

// expect waits until an expression has a value, as the page answers some input after a pause.
func (b tab) expect(expression, want string) {
	b.t.Helper()
	deadline := time.Now().Add(10 * time.Second)
	for got := b.eval(expression); got != want; got = b.eval(expression) {
		if time.Now().After(deadline) {
			b.t.Fatalf("%s\ngot  %q\nwant %q", expression, got, want)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// click clicks with the mouse, so it misses what is covered or hidden.
func (b tab) click(selector string) {
	b.t.Helper()
	b.expect(fmt.Sprintf("one(%q).checkVisibility()", selector), "true")
	var x, y float64
	middle := b.eval(fmt.Sprintf(`(() => {
		one(%[1]q).scrollIntoView({ block: "center" });
		const box = one(%[1]q).getClientRects()[0];
		return [box.x + box.width / 2, box.y + box.height / 2].join(" ");
	})()`, selector))
	if _, err := fmt.Sscan(middle, &x, &y); err != nil {
		b.t.Fatal(middle)
	}
	b.do(chromedp.MouseClickXY(x, y))
}

func (b tab) search(words string) {
	b.t.Helper()
	b.click("[name=words]")
	b.do(chromedp.KeyEvent(words))
}
