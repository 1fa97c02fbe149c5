package client

import "testing"

func TestAnAddressWithoutASchemeIsHTTPSWhereThatCanBe(t *testing.T) {
	for pasted, want := range map[string]string{
		"example.edu/arena/sat":      "https://example.edu/arena/sat",
		"example.edu:8443":           "https://example.edu:8443",
		"<HTTP://example.edu/sat/>":  "http://example.edu/sat/",
		"localhost:8080/sat/":        "http://localhost:8080/sat/",
		"192.0.2.7:8080":             "http://192.0.2.7:8080",
		"[::1]:8080/sat":             "http://[::1]:8080/sat",
		"https://127.0.0.1:8443/sat": "https://127.0.0.1:8443/sat",
		"":                           "",
		"/sat/":                      "",
		"ftp://example.edu":          "",
	} {
		got := ""
		if address, err := ParseAddress(pasted); err == nil {
			got = address.String()
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", pasted, got, want)
		}
	}
}
