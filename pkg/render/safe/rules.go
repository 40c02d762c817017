package safe

// A rule says what may follow a lead, which is at least three bytes long.
type rule struct {
	kind ruleKind
	lead string
	// least is how many characters a token has after its lead.
	least int
	// commands are those of which the lead is an option that takes a password.
	commands []string
}

type ruleKind uint8

// The kinds up to keyEnd know a secret by its own shape, the others by what stands before it.
const (
	token      ruleKind = iota // the lead is part of the secret, and occurs nowhere else
	shortToken                 // the lead is also ordinary text, so the rest has to look random
	webhook                    // the rest of a URL is the secret
	keyBegin                   // a private key may follow
	keyEnd                     // one may have come before
	bearer                     // a credential follows
	userInfo                   // a URL's user and password may follow
	userOption                 // USER:PASSWORD follows
	option                     // a password follows
	nameWord                   // in any letter case, a word in the name of a secret

	ruleKinds
)

var rules = [...]rule{
	// Model providers
	{kind: token, lead: "sk-ant-", least: 16},
	{kind: token, lead: "sk-proj-", least: 16},
	{kind: shortToken, lead: "sk-", least: 20},
	{kind: shortToken, lead: "gsk_", least: 30},
	{kind: shortToken, lead: "xai-", least: 30},
	{kind: shortToken, lead: "pplx-", least: 30},
	{kind: shortToken, lead: "hf_", least: 30},
	{kind: shortToken, lead: "r8_", least: 30},
	// GitHub and GitLab
	{kind: token, lead: "ghp_", least: 20},
	{kind: token, lead: "gho_", least: 20},
	{kind: token, lead: "ghu_", least: 20},
	{kind: token, lead: "ghs_", least: 20},
	{kind: token, lead: "ghr_", least: 20},
	{kind: token, lead: "github_pat_", least: 20},
	{kind: token, lead: "glpat-", least: 16},
	{kind: token, lead: "glcbt-", least: 16},
	{kind: token, lead: "glptt-", least: 16},
	{kind: token, lead: "gldt-", least: 16},
	{kind: token, lead: "glft-", least: 16},
	{kind: token, lead: "glrt-", least: 16},
	{kind: token, lead: "gloas-", least: 16},
	{kind: token, lead: "glagent-", least: 16},
	// Clouds and vaults
	{kind: token, lead: "AKIA", least: 16},
	{kind: shortToken, lead: "ASIA", least: 16},
	{kind: token, lead: "AIza", least: 30},
	{kind: token, lead: "ya29.", least: 20},
	{kind: token, lead: "GOCSPX-", least: 20},
	{kind: token, lead: "dop_v1_", least: 30},
	{kind: shortToken, lead: "hvs.", least: 20},
	{kind: shortToken, lead: "hvb.", least: 20},
	{kind: shortToken, lead: "dp.pt.", least: 30},
	{kind: shortToken, lead: "dp.st.", least: 30},
	{kind: shortToken, lead: "tskey-", least: 20},
	{kind: token, lead: "AGE-SECRET-KEY-", least: 30},
	// Package registries
	{kind: shortToken, lead: "npm_", least: 36},
	{kind: shortToken, lead: "pypi-", least: 40},
	{kind: shortToken, lead: "rubygems_", least: 40},
	{kind: token, lead: "dckr_pat_", least: 20},
	// Slack, Stripe and other services
	{kind: token, lead: "xoxb-", least: 10},
	{kind: token, lead: "xoxp-", least: 10},
	{kind: token, lead: "xoxa-", least: 10},
	{kind: token, lead: "xoxs-", least: 10},
	{kind: token, lead: "xoxe-", least: 10},
	{kind: shortToken, lead: "xapp-", least: 10},
	{kind: token, lead: "sk_live_", least: 16},
	{kind: token, lead: "rk_live_", least: 16},
	{kind: shortToken, lead: "sk_test_", least: 16},
	{kind: token, lead: "whsec_", least: 20},
	{kind: shortToken, lead: "SG.", least: 40},
	{kind: token, lead: "shpat_", least: 30},
	{kind: token, lead: "lin_api_", least: 30},
	{kind: shortToken, lead: "ntn_", least: 30},
	{kind: shortToken, lead: "sbp_", least: 30},
	{kind: token, lead: "glsa_", least: 30},
	{kind: token, lead: "sntrys_", least: 30},
	{kind: token, lead: "ATATT3", least: 30},
	{kind: shortToken, lead: "eyJ", least: 30}, // a JSON Web Token
	{kind: webhook, lead: "hooks.slack.com/services/", least: 16},
	{kind: webhook, lead: "hooks.slack.com/triggers/", least: 16},
	{kind: webhook, lead: "discord.com/api/webhooks/", least: 16},
	{kind: webhook, lead: "webhook.office.com/webhookb2/", least: 16},
	{kind: webhook, lead: "telegram.org/bot", least: 16},

	{kind: keyBegin, lead: beginsArmor},
	{kind: keyEnd, lead: endsArmor},

	{kind: bearer, lead: "Bearer ", least: 12},
	{kind: bearer, lead: "bearer ", least: 12},
	{kind: userInfo, lead: "://"},
	{kind: userOption, lead: " -u", commands: []string{"curl"}},
	{kind: userOption, lead: "--user", commands: []string{"curl"}},
	{kind: userOption, lead: "--proxy-user", commands: []string{"curl"}},
	{kind: userOption, lead: " -a ", commands: []string{"http "}},
	{kind: option, lead: " -p", commands: []string{"mysql", "mariadb"}},
	{kind: option, lead: " -p ", commands: []string{"sshpass", " login", "mongo"}},
	{kind: option, lead: " -a ", commands: []string{"redis-cli"}},

	{kind: nameWord, lead: "key"},
	{kind: nameWord, lead: "token"},
	{kind: nameWord, lead: "secret"},
	{kind: nameWord, lead: "password"},
	{kind: nameWord, lead: "passwd"},
	{kind: nameWord, lead: "passphrase"},
	{kind: nameWord, lead: "pass"},
	{kind: nameWord, lead: "pwd"},
	{kind: nameWord, lead: "_pw"},
	{kind: nameWord, lead: "_pat"},
	{kind: nameWord, lead: "auth"},
	{kind: nameWord, lead: "authorization"},
	{kind: nameWord, lead: "credential"},
	{kind: nameWord, lead: "credentials"},
	{kind: nameWord, lead: "creds"},
	{kind: nameWord, lead: "cookie"},
	{kind: nameWord, lead: "sig"},
	{kind: nameWord, lead: "signature"},
}

// The words that decide how sure it is that a name is a secret's.
var (
	// sureEndings end such a name, even without a break: PGPASSWORD.
	sureEndings = []string{
		"password", "passwd", "passphrase", "secret", "apikey", "secretkey", "accesskey", "privatekey", "authorization",
	}
	// secretKeys and publicKeys stand before "key".
	secretKeys = []string{"api", "secret", "access", "private", "signing", "encryption", "account", "master", "license"}
	publicKeys = []string{"public", "pub", "primary", "foreign", "sort", "partition", "cache", "idempotency", "object"}
	// likelyWords end such a name, and also that of much else.
	likelyWords = []string{"pass", "pwd", "pw", "auth", "credential", "credentials", "creds", "cookie"}
	// possibleWords, like "key", end it now and then.
	possibleWords = []string{"pat", "sig", "signature"}
	// aboutWords end the name of something that is only about a secret.
	aboutWords = []string{
		"file", "path", "dir", "name", "type", "url", "uri", "id", "ids", "sock", "env", "arn", "endpoint", "count",
	}
	// variableWords end a secret's name in the environment, where little else is kept.
	variableWords = []string{"dsn", "webhook", "secrets", "keys"}
)

// ordinaryWords follow a secret's name in code and prose, and are no password.
var ordinaryWords = []string{
	"string", "boolean", "number", "object", "undefined", "required", "optional", "missing", "invalid", "incorrect",
	"expired", "enabled", "disabled", "default", "inherit", "redacted", "option", "options",
	"argument", "parameter", "instead", "password", "secret", "bearer", "digest", "apikey",
	"uint16", "uint32", "uint64", "float64", "base64", "sha256",
}

// schemes stand between a header's name and its credential.
var schemes = []string{"bearer", "basic", "token", "apikey", "key", "bot", "digest", "negotiate", "ssws"}

// shortWords are the words of two letters that names are made of.
var shortWords = []string{"id", "to", "of", "by", "is", "in", "on", "or", "db", "my", "as", "at"}
