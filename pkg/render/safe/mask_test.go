package safe

import (
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	githubToken = "ghp_0123456789abcdefghijklmnopqrstuvwxyz"
	keyLine     = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"
)

var testEnviron = []string{
	"MY_API_KEY=open sesame", "MAX_THINKING_TOKENS=320000", "SSH_AUTH_SOCK=/run/agent", "GIT_AUTHOR_NAME=Somebody",
	"PWD=/project", "TOKEN_FILE=/run/token",
}

var testMasker = NewMasker(testEnviron)

// maskings has each secret between « and ». A text without them has to stay as it is.
var maskings = []string{
	"say «open sesame».",
	"320000 /run/agent Somebody /project /run/token",

	"x«" + githubToken + "». y",
	`a\n«sk-0123456789abcdefghijklm» ?q=a%20«sk-0123456789abcdefghijklm»`,
	"«AKIAABCDEFGHIJKLMNOP» «hvs.CAESIJ8x2Lq9ZtR4mWv7Yb1N» «glcbt-64_x2Lq9ZtR4mWv7Yb1N»",
	"https://hooks.slack.com/services/«T000/B000/x2Lq9ZtR4mWv7Yb1N» ok",
	"task-0123456789abcdefghijklm sk-learn-is-a-package-for-learning npm_package_config_some_very_long_option_name",

	"-----BEGIN RSA PRIVATE KEY-----\n«" + keyLine + "»\n«Qw==»\n-----END RSA PRIVATE KEY-----\nDone",
	"-----BEGIN PGP PRIVATE KEY BLOCK-----\nVersion: 2\n\n«" + keyLine + "»\n«=x2Lq»\n" +
		"-----END PGP PRIVATE KEY BLOCK-----",
	"1\t-----BEGIN PRIVATE KEY-----\n2\t«" + keyLine + "»\nretrying now\n3\t«" + keyLine + "»\n4\t«Zm9v»",
	`"private": "-----BEGIN PRIVATE KEY-----\«n` + keyLine + `\nQw==»\n-----END PRIVATE KEY-----\n", "b": 1`,
	"if line == \"-----BEGIN PRIVATE KEY-----\" {\n\treturn parsePrivateKeyFromBlock(rest)\n}",
	"-----BEGIN CERTIFICATE-----\n" + keyLine + "\n-----END CERTIFICATE-----",

	"DB_PASSWORD='«a b c d»' --max-tokens=1000000",
	"export DB_PASS=«supersecret» PGPASSWORD=«hunter2» psql",
	`sh -c "export API_TOKEN=\"«abc def ghi»\""`,
	`API_KEY = "«abcdefgh»"`,
	`const apiKey: string = '«x2Lq9ZtR»';`,
	`var dbPassword string = "«correct horse»"`,
	`secret := []byte(text); token := "«x2Lq9ZtR»"`,
	`os.environ["OPENAI_KEY"] = "«x2Lq9ZtR4mWv7Yb1N»"`,
	`headers.set("x-api-key", "«x2Lq9ZtR»")`,
	`{"client_secret": "«a\"bcdefg»", "user": "somebody"}`,
	`{\"password\":\"«hunter2»\"}`,
	`{"name": "DB_PASSWORD", "value": "«hunter2»"}`,
	`'password' => '«hunter2»',`,
	`SECRET_KEY = b'«x2Lq9ZtR»'`,
	"password: «correcthorse»\nuser: somebody",
	"password: «12345678»",
	"password = «P@ssw0rd!»",
	"aws_secret_access_key = «wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY»",
	"aws configure set aws_secret_access_key «wJalrXUtnFEMI/K7MDENG»",
	"API_KEY_PROD=«x2Lq9ZtR4mWv7Yb1N»",
	"//registry.example/:_authToken=«x2Lq9ZtR-4mWv»",
	"<password>«hunter2»</password>",
	"machine example.com login me password «hunter2»",
	"**API key:** `«x2Lq9ZtR4mWv7Yb1N»`, and the password is «hunter2»",
	"AccountName=a;AccountKey=«x2Lq9ZtR4mWv==»;Pwd=«x2Lq9ZtR»;",
	"-H 'Authorization: Bearer «abc/def+ghi=jk1»' -H 'x-api-key: «x2Lq9ZtR»'",
	"Authorization: Basic «dXNlcjpwYXNz»",
	`{"Authorization": "Token «x2Lq9ZtR»"}`,
	"Cookie: «session=x2Lq9ZtR; other=4mWv7Yb1N»\nAccept: */*",
	"https://u:«pw»@host:8080/ http://host:80/ ssh://git@host/a https://«x2Lq9ZtR4mWv7Yb1N»@host",
	"https://host/a?access_token=«x2Lq9ZtR»&sig=«x2Lq9ZtR4mWv7Yb1N»&page=2",
	"curl -s -u bot:«hunter» u; curl --user='bot:«a b»' u; curl -u «x2Lq9ZtR4mWv7Yb1N»: u",
	"mysql -u root -p«hunter» db; sshpass -p «hunter» ssh a; deploy --password «letmein» --token=«abcdefg»",

	"TOKEN=$OTHER_TOKEN key=abcdefgh PASSWORD=${PASSWORD:-} token: ${{ secrets.GITHUB_TOKEN }}",
	"token = next(tokens)\nmax_tokens: 4096\nsort_key: created_at\nbos_token: 128000",
	"git show 3f786850e387550fdab836ed7e6dc881de23001b\ncache_key: 3f786850e387550fdab836ed7e6dc881de23001b",
	"password = getpass()\nself.password = hashed_password\nlogin(password=password, api_key=settings.API_KEY)",
	"password: string;\napiKey: process.env.API_KEY,\nsecret: Optional[str] = None\npassword: newPassword",
	"token = base64.b64encode(raw)\napi_key = os.environ['KEY']\nlet secret = Secret::new(x);\n$password = $row->hash;",
	`{"password": "Enter your password", "token": "identifier", "key": "Enter", "keys": ["password", "username"]}`,
	"Wrong password: authentication failed. Use the --token option, or Bearer authentication.",
	"--- PASS: TestParse2 (0.00s)\nPASS src/cart.test.js\nok, 12 passed\nPWD=/home/dev/project2",
	"docker run -u 1000:1000 -p 3306:3306 mysql; date -u +%H:%M; mkdir -p build; curl -u \"$USER:$TOKEN\" u",
	"api_key: <your key>\npassword: ********\nTOKEN_URL=https://example.com/oauth2/token\npostgres://u:${PASS}@db",
}

var (
	markedSecret = regexp.MustCompile("«[^»]*»")
	unmark       = strings.NewReplacer("«", "", "»", "").Replace
)

func TestMask(t *testing.T) {
	headless := "x\n«" + keyLine + "»\n«Qw==»\n-----END PRIVATE KEY-----"
	for _, marked := range append(maskings, headless, "- name: API_TOKEN\n  value: «abcdefgh»") {
		want := markedSecret.ReplaceAllString(marked, masked)
		if got := testMasker.Mask(unmark(marked)); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

// A lead such as ghp_ is public, and may be shown before the rest makes it a secret's.
func TestAStreamHidesTheSameHoweverItIsCut(t *testing.T) {
	lead := regexp.MustCompile(`(ghp_|sk-|AKIA|hvs\.|glcbt-)\[`)
	for _, marked := range maskings {
		want := markedSecret.ReplaceAllString(marked, masked)
		for _, size := range []int{1, 2, 7, 1000} {
			stream := Stream{Masker: testMasker}
			var got strings.Builder
			for piece := range slices.Chunk([]byte(unmark(marked)), size) {
				got.WriteString(stream.Next(string(piece)))
			}
			got.WriteString(stream.EndLine())
			if size == 1 || size == 1000 {
				if shown := lead.ReplaceAllString(got.String(), "["); shown != want {
					t.Errorf("by %d:\ngot  %q\nwant %q", size, shown, want)
				}
			}
			for _, secret := range markedSecret.FindAllString(marked, -1) {
				secret = unmark(secret)
				if end := secret[max(len(secret)-6, 0):]; strings.Count(got.String(), end) > strings.Count(want, end) {
					t.Errorf("by %d: %q shows %q", size, got.String(), end)
				}
			}
		}
	}
}

func TestDataMaskerHidesOnlyWhatIsCertain(t *testing.T) {
	m := NewDataMasker(testEnviron)
	if code := `password = "hunter2"`; m.Mask(code) != code || m.HasMasked() {
		t.Errorf("it masks %q", code)
	}
	if got := m.Mask("open sesame " + githubToken); got != masked+" "+masked || !m.HasMasked() {
		t.Errorf("got %q", got)
	}
}

func TestJSONIsMaskedByItsKeys(t *testing.T) {
	marked := `{"password":"«a b c d»","env":[{"name":"API_KEY","value":"«abcdefg»"},{"name":"USER","value":"abcdefg"}]}`
	got := AppendJSON(nil, []byte(unmark(marked)), testMasker)
	if want := markedSecret.ReplaceAllString(marked, masked); string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestMaskStray(t *testing.T) {
	for _, marked := range []string{
		"«" + keyLine + "»", "12:00:01 «" + keyLine + "»", "«x2Lq9Zt=»",
		"Starting", "Done", "/usr/local/lib/python3/site/packages/module", "see https://example.com/a/b/Setup",
	} {
		want := markedSecret.ReplaceAllString(marked, masked)
		if got := testMasker.maskStray(unmark(marked)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzMask(f *testing.F) {
	for _, marked := range maskings {
		f.Add(unmark(marked), uint8(9))
	}
	f.Fuzz(func(t *testing.T, text string, at uint8) {
		text = Clean(text)
		got := testMasker.Mask(text + " " + githubToken)
		if strings.Count(got, "\n") != strings.Count(text, "\n") || strings.HasSuffix(got, githubToken[4:]) {
			t.Errorf("%q gives %q", text, got)
		}
		checkHarmless(t, got)
		cut := min(int(at), len(text))
		stream := Stream{Masker: testMasker}
		streamed := stream.Next(text[:cut]) + stream.Next(text[cut:]) + stream.EndLine()
		if strings.Count(streamed, "\n") != strings.Count(text, "\n") {
			t.Errorf("%q is streamed as %q", text, streamed)
		}
		testMasker.maskStray(text)
	})
}

func BenchmarkMask(b *testing.B) {
	code, err := os.ReadFile("../term/log.go")
	if err != nil {
		b.Fatal(err)
	}
	text := string(code)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		testMasker.Mask(text)
	}
}

// TestRandomSecretsAreNotTakenForWords bounds the one guess that the masker makes.
func TestRandomSecretsAreNotTakenForWords(t *testing.T) {
	const lower, upper, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	const tries = 2000
	random := rand.New(rand.NewPCG(1, 2))
	alphabets := []string{digits + "abcdef", digits + lower, digits + lower + upper, digits + lower + upper + "+/"}
	for _, alphabet := range alphabets {
		for _, length := range []int{16, 24, 40} {
			for _, lead := range []string{"token: ", "password = ", "SERVICE_KEY="} {
				shown := 0
				for range tries {
					secret := make([]byte, length)
					for i := range secret {
						secret[i] = alphabet[random.IntN(len(alphabet))]
					}
					if testMasker.Mask(lead+string(secret)) != lead+masked {
						shown++
					}
				}
				if shown > tries/200 {
					t.Errorf("%q and %d of %q: %d of %d are shown", lead, length, alphabet, shown, tries)
				}
			}
		}
	}
}
