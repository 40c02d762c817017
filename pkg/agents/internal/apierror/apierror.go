// Package apierror judges a model provider's error by its status and its words.
// It knows those of HTTP, of networks and of the providers' own APIs, which every
// agent passes on. An agent's own wordings are in its package.
package apierror

import (
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
)

// A Wording is a phrase, in lower case, that tells what would help against an error.
type Wording struct {
	Phrase string
	Remedy events.Remedy
}

// Diagnose sets the remedy and the reset time of a report whose Error is a
// provider's. The status is that of HTTP, or 0 to look for one in the text.
func Diagnose(report *events.Report, status int, own ...Wording) {
	const enough = 600
	message := report.Error[:min(len(report.Error), enough)]
	report.Remedy = remedy(strings.ToLower(message), status, own)
	if report.Remedy == events.Wait && report.Reset == (events.ResetTime{}) {
		report.Reset = resetTime(message)
	}
}

func remedy(message string, status int, own []Wording) events.Remedy {
	if at := slices.IndexFunc(own, func(w Wording) bool { return strings.Contains(message, w.Phrase) }); at >= 0 {
		return own[at].Remedy
	}
	// These come with the status 429 too, but no wait ends them.
	if field.ContainsAny(message, unpaid...) {
		return events.Pay
	}
	if status == 0 {
		status = statusIn(message)
	}
	switch {
	case status == 408, status == 429, status >= 500 && status < 600:
		return events.Wait
	case status == 402:
		return events.Pay
	case status == 401, field.ContainsAny(message, unauthorised...):
		return events.LogIn
	case status == 0 && field.ContainsAny(message, passing...):
		return events.Wait
	default:
		return events.UnknownRemedy
	}
}

var (
	unpaid = []string{
		"insufficient_quota", "insufficient balance", "insufficient credit", "insufficient funds", "credit balance",
		"out of credits", "credits are depleted", "spend limit", "spending limit", "spend cap", "spending cap",
		"billing hard limit", "billing_hard_limit", "payment required", "arrearage", "free allocated quota",
		// A rate limit can come with the same first sentence, so this needs the link behind it.
		"billing details. for more information on this error, read the docs",
	}
	unauthorised = []string{
		"api key", "api-key", "api_key", "unauthorized", "unauthenticated", "authenticat", "not logged in",
		"token has expired", "token expired",
	}
	passing = []string{
		"rate limit", "rate_limit", "ratelimit", "too many requests", "throttl", "resource_exhausted",
		"resource has been exhausted", "overloaded", "high demand", "at capacity", "no capacity",
		"internal server error", "internal error", "server error", "service unavailable", "temporarily unavailable",
		"bad gateway", "gateway timeout",
		"connection error", "connection lost", "connection closed", "connection reset", "connection refused",
		"connection failed", "connection was closed", "unable to connect", "network error", "error sending request",
		"stream disconnected", "stream ended", "premature close", "socket hang up", "fetch failed", "error: terminated",
		"econnreset", "econnrefused", "etimedout", "eai_again", "timed out", "timeout",
	}
)

// statusIn returns the HTTP error status that a message names, or 0.
func statusIn(message string) int {
	leads := []string{"", "api error: ", "api error (", "status ", "status: ", "status code ", "http ", `"code":`}
	for _, lead := range leads {
		_, rest, _ := strings.Cut(message, lead)
		if status := field.LeadingNumber(strings.TrimLeft(rest, " ")); status >= 400 && status < 600 {
			return status
		}
	}
	return 0
}
