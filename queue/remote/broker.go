package remote

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Broker says how to reach a nats-server.
type Broker struct {
	URL string // with the user and password, if it asks for them
	CA  string // a file with the certificate that signed the broker's; empty for the system's
}

func (b Broker) parse() (*url.URL, error) {
	text := strings.TrimSpace(b.URL)
	if !strings.Contains(text, "://") {
		text = "nats://" + text
	}
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || parsed.Scheme != "nats" && parsed.Scheme != "tls" ||
		strings.Trim(parsed.Path, "/")+parsed.RawQuery+parsed.Fragment != "" {
		// Neither the text nor the parser's error is quoted: they may hold the password.
		return nil, errors.New("--nats is not a broker's address; write one such as tls://USER:PASSWORD@broker.example.edu:4222, " +
			"with any punctuation in the password percent-encoded")
	}
	return parsed, nil
}

// Address returns the URL without its password.
func (b Broker) Address() string {
	parsed, err := b.parse()
	if err != nil {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

// User returns the user that the URL names, if any. A name without a password is a secret token.
func (b Broker) User() string {
	if parsed, err := b.parse(); err == nil {
		if _, hasPassword := parsed.User.Password(); hasPassword {
			return parsed.User.Username()
		}
	}
	return ""
}

// link is a connection that never gives up.
type link struct {
	*nats.Conn
	js jetstream.JetStream
}

// connect fails for what waiting cannot mend, such as a wrong password. A broker that is down is waited for.
func (b Broker) connect(name string, more ...nats.Option) (link, error) {
	address, err := b.parse()
	if err != nil {
		return link{}, err
	}
	options := append([]nats.Option{
		nats.Name("flavium " + name), nats.CustomInboxPrefix(inboxPrefix(name)), nats.NoEcho(),
		nats.MaxReconnects(-1), nats.IgnoreAuthErrorAbort(), nats.ReconnectWait(250 * time.Millisecond),
		nats.ReconnectBufSize(-1), // what was meant for one life of the broker must not reach the next
		nats.PingInterval(5 * time.Second), nats.FlusherTimeout(15 * time.Second),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			slog.Warn("the broker reports an error", "error", err)
		}),
	}, more...)
	if b.CA != "" {
		options = append(options, nats.RootCAs(b.CA))
	}
	conn, err := nats.Connect(address.String(), options...)
	if _, unreachable := errors.AsType[net.Error](err); unreachable && !isFileError(err) || errors.Is(err, nats.ErrNoServers) {
		slog.Warn("the broker does not answer; waiting for it", "broker", b.Address(), "error", err)
		conn, err = nats.Connect(address.String(), append(options, nats.RetryOnFailedConnect(true))...)
	}
	if err != nil {
		return link{}, fmt.Errorf("connect to the broker at %s: %w%s", b.Address(), err, advice(err))
	}
	if address.Scheme != "tls" && b.CA == "" && !conn.TLSRequired() && !isLoopback(address.Hostname()) {
		slog.Warn("uploads may cross the network unencrypted; give the broker a certificate and write tls://", "broker", b.Address())
	}
	js, err := jetstream.New(conn)
	if err != nil {
		conn.Close()
	}
	return link{conn, js}, err
}

func advice(err error) string {
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return "; use a host name that its certificate has, and name the certificate that signed it with --nats-ca"
	}
	if errors.Is(err, nats.ErrAuthorization) {
		return "; check the user and password in --nats"
	}
	return ""
}

func isLoopback(host string) bool {
	address, _ := netip.ParseAddr(host) // a name gives the zero address
	return host == "localhost" || address.IsLoopback()
}
