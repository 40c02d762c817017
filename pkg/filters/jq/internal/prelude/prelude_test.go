package prelude

import "testing"

func TestIndexAgreesWithTheParser(t *testing.T) {
	for _, d := range All() {
		if parsed := d.Syntax(); Find(parsed.Name, len(parsed.Args)) != d {
			t.Errorf("%s/%d is not found under its own name", parsed.Name, len(parsed.Args))
		}
	}
}
