package pattern

import (
	"net/url"
	"strings"
)

// matchDomain matches the host of each URL in a subject, which may be a sentence.
func matchDomain(domain, subject string) match {
	domain = strings.ToLower(strings.TrimSpace(domain))
	m := match{all: true}
	found := false
	for field := range strings.FieldsSeq(subject) {
		_, address, hasScheme := strings.Cut(field, "://")
		if !hasScheme && field != subject {
			continue
		}
		if !hasScheme {
			address = field
		}
		// Only the authority is parsed, so that a bad escape in the path hides nothing.
		address = address[:strings.IndexAny(address+"/", `/\?#`)]
		parsed, err := url.Parse("//" + strings.TrimRight(address, `.,;:!)>"'`))
		if err != nil {
			m.all = false
			m.doubt = "a URL of the call does not parse" + withoutArgument
			continue
		}
		found = true
		matches := matchGlob(domain, strings.TrimSuffix(strings.ToLower(parsed.Hostname()), "."))
		m.some = m.some || matches
		m.all = m.all && matches
	}
	if !found {
		return match{doubt: "the call names no URL" + withoutArgument}
	}
	m.ran = m.some
	return m
}
