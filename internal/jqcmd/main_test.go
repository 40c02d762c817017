package jqcmd_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/streamq/streamq/internal/jqcmd"
)

// The scripts' jq ends its standard error with any exit status but 0.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"jq": func() {
		status := jqcmd.Main(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr, os.Environ())
		if status != 0 {
			fmt.Fprintln(os.Stderr, "exit", status)
			os.Exit(status)
		}
	}})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("GORACE", "atexit_sleep_ms=0")
		return nil
	}})
}

func run(t *testing.T, input string, environ []string, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errOut strings.Builder
	status = jqcmd.Main(t.Context(), args, iotest.HalfReader(strings.NewReader(input)), &out, &errOut, environ)
	return out.String(), errOut.String(), status
}

func TestOutputBytes(t *testing.T) {
	const nested = `{"b":[1,{}],"a":"é"}`
	for _, c := range []struct{ args, input, want string }{
		{"", nested, "{\n  \"b\": [\n    1,\n    {}\n  ],\n  \"a\": \"é\"\n}\n"},
		{"--tab .b", nested, "[\n\t1,\n\t{}\n]\n"},
		{".b --indent 1", nested, "[\n 1,\n {}\n]\n"},
		{"--indent 0 .b", nested, "[\n1,\n{}\n]\n"},
		{"--indent -1 .b", nested, "[\n\t1,\n\t{}\n]\n"},
		{"--tab -c .b", nested, "[1,{}]\n"},
		{"-Sac .", nested, `{"a":"\u00e9","b":[1,{}]}` + "\n"},
		{"-r .a,.b[0],.c", nested, "é\n1\nnull\n"},
		{"-ra .a", nested, `"\u00e9"` + "\n"},
		{"-j .a,1", nested, "é1"},
		{"--raw-output0 -j .a,1", nested, "é\x001\x00"},
		{"--seq -r .", "\x1e1\n\x1e\"a\"\n", "\x1e1\na\n"},
		{"-R .", "a\r\n\nb\xff", "\"a\\r\"\n\"\"\n\"b�\"\n"},
		{"-Rs .", "a\nb\n", `"a\nb\n"` + "\n"},
		{"-Rnc [inputs]", "a\nb\n", `["a","b"]` + "\n"},
		{"-sc .", "", "[]\n"},
		{"-snc input", "1 2", "[1,2]\n"},
		{"-c [.,input]", "1 2 3 4", "[1,2]\n[3,4]\n"},
		{"-c --stream .", `{"b":[1]} 2`, "[[\"b\",0],1]\n[[\"b\",0]]\n[[\"b\"]]\n[[],2]\n"},
		{"-nc --stream fromstream(inputs)", nested, nested + "\n"},
		{"-n -1", "", "-1\n"},
		{"-- -length", "[0]", "-1\n"},
		{"-CM .", "1", "1\n"},
	} {
		if got, stderr, status := run(t, c.input, nil, strings.Fields(c.args)...); got != c.want || status != 0 {
			t.Errorf("%s: got %q, %q and status %d, want %q", c.args, got, stderr, status, c.want)
		}
	}
}

func TestSeqOnlyWarnsOfADamagedText(t *testing.T) {
	stdout, stderr, status := run(t, "\x1e{\"a\":\x1e1\n", nil, "--seq", ".")
	if stdout != "\x1e1\n" || stderr == "" || status != 0 {
		t.Errorf("got %q, %q and status %d", stdout, stderr, status)
	}
}

func TestColors(t *testing.T) {
	for setting, want := range map[string]string{
		"NO_COLOR=1":           "<1;39{><1;34\"a\"><1;39:><1;39[><0;90null><1;39,><0;39true><1;39]><1;39}>\n",
		"JQ_COLORS=4:5:6:7::8": "<1;39{><1;34\"a\"><1;39:><8[><4null><8,><6true><8]><1;39}>\n",
	} {
		got, _, _ := run(t, `{"a":[null,true]}`, []string{setting}, "-Cc", ".")
		if got = strings.NewReplacer("\x1b[0m", ">", "\x1b[", "<", "m", "").Replace(got); got != want {
			t.Errorf("%s: got %q, want %q", setting, got, want)
		}
	}
	got, stderr, _ := run(t, "1", []string{"JQ_COLORS=red"}, "-C", ".")
	if got != "\x1b[0;39m1\x1b[0m\n" || stderr == "" {
		t.Errorf("a malformed JQ_COLORS gave %q and the warning %q", got, stderr)
	}
}

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }

func TestFailedWrites(t *testing.T) {
	for cause, want := range map[error]int{syscall.EPIPE: 0, syscall.ENOSPC: 2} {
		for _, arg := range []string{".", "--help"} {
			var stderr strings.Builder
			status := jqcmd.Main(t.Context(), []string{arg}, strings.NewReader("1"), failingWriter{cause}, &stderr, nil)
			if status != want || strings.Contains(stderr.String(), cause.Error()) != (want != 0) {
				t.Errorf("%s with %v: got status %d and %q", arg, cause, status, stderr.String())
			}
		}
	}
}

func TestArgumentsAreRepairedLikeInput(t *testing.T) {
	const text = "a\xe2\x82\"\\\n\x00\xffé"
	got, _, _ := run(t, "", nil, "-n", "--arg", "text", text, "$text")
	if want := `"a�\"\\\n\u0000�é"` + "\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
