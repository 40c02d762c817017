package ndjson

// QuotedKey returns what stands between the quotes of a member's key, escapes
// and all, for a caller that has to know whether those are well formed. It
// lives as long as [Value.Raw], and is empty for a value that is not a member.
func (v Value) QuotedKey() []byte {
	if v.x == nil {
		return nil
	}
	n := &v.x.nodes[v.at]
	return v.x.data[n.keyStart:n.keyEnd]
}
