#!/bin/sh
# Writes what a broker, a Flavium server and its workers need to trust each other.
#
#   setup.sh DIR HOST WORKER...
#
# HOST is the name or address under which the other machines reach the broker.
# Run it again with another list of workers to add or remove one: the certificate
# and the passwords of the others stay.
set -eu
umask 077

if [ $# -lt 3 ]; then
	echo "usage: $0 DIR HOST WORKER..." >&2
	exit 2
fi
dir=$1 host=$2
shift 2
for name in "$@"; do
	case $name in '' | server | [_-]* | *[!A-Za-z0-9_-]*)
		echo "A worker cannot be named \"$name\". Use letters, digits, - and _, and not \"server\"." >&2
		exit 2
		;;
	esac
done
case $host in
'' | *[!A-Za-z0-9.-]*)
	echo "\"$host\" is not a host name or an IPv4 address. Leave out the port and the scheme." >&2
	exit 2
	;;
*[!0-9.]*) alias=DNS:$host ;;
*) alias=IP:$host ;;
esac

mkdir -p "$dir"
[ -e "$dir/nats-server.conf" ] || cp "$(dirname "$0")/nats-server.conf" "$dir"
cd "$dir"

# The certificate signs itself, and is the only one that the other machines trust.
if ! [ -e broker.pem ] || [ "$(openssl x509 -in broker.pem -noout -ext subjectAltName | sed -n '2s/.*://p')" != "$host" ]; then
	openssl ecparam -name prime256v1 -genkey -noout -out broker.key
	openssl req -x509 -key broker.key -out broker.pem -days 3650 -subj "/CN=Flavium broker" -addext "subjectAltName=$alias"
fi

# password NAME writes NAME.env, and prints the password in it.
password() {
	secret=
	[ ! -e "$1.env" ] || secret=$(sed -n 's|^FLAVIUM_NATS=tls://[^:]*:\([^@]*\)@.*|\1|p' "$1.env")
	[ -n "$secret" ] || secret=$(openssl rand -hex 24)
	printf 'FLAVIUM_NATS=tls://%s:%s@%s:4222\nFLAVIUM_NATS_CA=broker.pem\n' "$1" "$secret" "$host" >"$1.env"
	echo "$secret"
}

# reads BUCKET lists what it takes to read a stream of files.
reads() {
	echo "      \"\$JS.API.STREAM.INFO.OBJ_$1\", \"\$JS.API.DIRECT.GET.OBJ_$1.>\""
}

{
	cat <<END
# Written by setup.sh.
users: [
  # The server makes the streams, hands out jobs and stops them. It cannot report a result.
  {user: "server", password: "$(password server)", permissions: {
    publish: [
      "\$JS.API.INFO", "\$JS.API.STREAM.>", "\$JS.API.CONSUMER.>", "\$JS.API.DIRECT.GET.>", "\$O.>"
      "\$SRV.PING.flavium-worker", "flavium.server", "flavium.order.*", "flavium.call.*.*", "flavium.stop.*"
    ]
    subscribe: ["flavium.inbox.server.>", "flavium.server", "flavium.report.*"]
    allow_responses: true
  }}
END
	for name in "$@"; do
		cat <<END

  # A worker reads the contests' files and its own job, and reports under its own name.
  {user: "$name", password: "$(password "$name")", permissions: {
    publish: [
      "flavium.report.$name"
      "\$JS.API.CONSUMER.INFO.flavium-orders.$name", "\$JS.API.CONSUMER.MSG.NEXT.flavium-orders.$name"
      "\$JS.ACK.flavium-orders.$name.>", "\$JS.ACK.*.*.flavium-orders.$name.>"
$(reads flavium-kits)
$(reads "flavium-job-$name")
    ]
    subscribe: ["flavium.inbox.$name.>", "flavium.call.$name.*", "flavium.stop.$name", "\$SRV.>"]
    allow_responses: true
  }}
END
	done
	echo "]"
} >users.conf

echo "Start the broker in $dir with: nats-server -c nats-server.conf"
echo "Copy broker.pem and server.env to the server, and broker.pem and NAME.env to each worker."
