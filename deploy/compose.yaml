# The referee's machine: Prosody, and a referee that serves each file put in $MOOT_SITE/terms.
# docs/deploy.md shows how to prepare the folder $MOOT_SITE.
name: moot

x-service: &service
  user: ${MOOT_USER:?set MOOT_USER to the UID:GID that owns MOOT_SITE}
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  prosody:
    <<: *service
    build: {context: .., dockerfile: deploy/Dockerfile, target: prosody}
    environment:
      MOOT_DOMAIN: ${MOOT_DOMAIN:?set MOOT_DOMAIN to the domain of the accounts}
      MOOT_DATA: /data
      MOOT_CERTIFICATES: /run/secrets
    ports: ["${MOOT_PUBLISH:-127.0.0.1:5222}:5222"]
    volumes: ["${MOOT_SITE:?set MOOT_SITE to the full path of a folder}/prosody:/data"]
    secrets:
      - {source: certificate, target: "${MOOT_DOMAIN}.crt"}
      - {source: certificate-key, target: "${MOOT_DOMAIN}.key"}

  referee:
    <<: *service
    build: {context: .., dockerfile: deploy/Dockerfile, target: moot}
    command:
      - referee
      - /terms
      - --jid=referee@${MOOT_DOMAIN}
      - --server=prosody:5222
      - --ca-file=/run/secrets/authority
      - --password-file=/run/secrets/password
      - --journal=/data/referee.journal
      - --out=/data/transcripts
    depends_on: [prosody]
    volumes: ["${MOOT_SITE}/terms:/terms:ro", "${MOOT_SITE}/referee:/data"]
    secrets: [authority, password]

# File by file, so that the authority's key and the agents' passwords stay outside.
secrets:
  authority: {file: "${MOOT_SITE}/certificates/ca.pem"}
  certificate: {file: "${MOOT_SITE}/certificates/${MOOT_DOMAIN}.crt"}
  certificate-key: {file: "${MOOT_SITE}/certificates/${MOOT_DOMAIN}.key"}
  password: {file: "${MOOT_SITE}/accounts/referee.password"}
