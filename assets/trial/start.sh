#!/bin/sh
# The first start prepares Espo and saves an integration. Later ones leave a person's changes alone.
set -e
if [ ! -f /data/trial-prepared ]; then
	NESSO_ESPO_ADMIN_PASSWORD=$NESSO_TRIAL_ADMIN_PASSWORD nesso espo prepare --url http://espo --admin admin --bulk --yes
	nesso config import /opt/nesso/config.yaml --yes
	touch /data/trial-prepared
fi
exec nesso serve
