package events

import "strings"

func isTransientStatus(status int) bool {
	return status == 408 || status == 429 || status >= 500 && status < 600
}

// isTransientMessage judges an API error by its words, for the agents and
// versions that give nothing else. An HTTP status near the start decides.
func isTransientMessage(message string) bool {
	message = strings.ToLower(message[:min(len(message), 400)])
	for _, lead := range []string{"api error: ", "api error (", "status ", "status: ", `"code":`, `"code": `} {
		if _, rest, ok := strings.Cut(message, lead); ok {
			if status := leadingNumber(rest); status >= 400 && status < 600 {
				return isTransientStatus(status)
			}
		}
	}
	return isTransientStatus(leadingNumber(message)) || containsAny(message,
		"rate limit", "rate_limit", "too many requests", "usage limit", "throttl", "resource_exhausted",
		"overloaded", "high demand", "internal server error", "service unavailable", "bad gateway",
		"connection error", "connection lost", "connection closed", "connection reset", "unable to connect",
		"stream disconnected", "socket hang up", "fetch failed", "error: terminated", "econnreset", "econnrefused",
		"etimedout", "timed out")
}
