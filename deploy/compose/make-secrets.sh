#!/bin/sh
# Make the stack's token and passwords, once, in a folder that only its containers share.
set -eu
cd "$1"
[ -f env ] && exit 0

random() { python3 -c 'import secrets; print(secrets.token_hex(32))'; }
token=$(random) database=$(random) broker=$(random)

echo "$token" > token
echo "$database" > database-password
printf 'default_user = genekin\ndefault_pass = %s\nlog.console = true\n' "$broker" > rabbitmq.conf
cat > env.new <<END
export GENEKIN_TOKEN=$token
export GENEKIN_DATABASE_URL=postgresql://genekin:$database@postgres/genekin
export GENEKIN_BROKER_URL=amqp://genekin:$broker@rabbitmq:5672
END
mv env.new env
