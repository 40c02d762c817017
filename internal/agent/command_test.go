package agent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestPastBatchFile(t *testing.T) {
	folder := t.TempDir()
	write := func(name, text string) string {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
		return path
	}
	node := write("node.exe", "")
	const prompt = `say "a" & del b`
	for text, want := range map[string][]string{
		`IF EXIST "%dp0%\node.exe" (SET "_prog=%dp0%\node.exe")` + "\r\n" + `"%_prog%"  "%dp0%\lib\bot.js" %*` + "\r\n": {
			node, filepath.Join(folder, "lib", "bot.js"), prompt,
		},
		`"%dp0%\lib\bot.exe"   %*` + "\r\n": {filepath.Join(folder, "lib", "bot.exe"), prompt},
	} {
		path, args, err := pastBatchFile(write("bot.CMD", text), []string{prompt})
		if got := append([]string{path}, args...); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v, want %q", got, err, want)
		}
	}
	own := write("own.bat", "bot %*")
	if _, _, err := pastBatchFile(own, []string{prompt}); err == nil || !strings.Contains(err.Error(), "batch file") {
		t.Errorf("a prompt that cmd.exe would act on gave %v", err)
	}
	if path, _, err := pastBatchFile(own, []string{"plain words"}); path != own || err != nil {
		t.Errorf("a plain prompt gave %q, %v", path, err)
	}
}
