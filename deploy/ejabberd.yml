# ejabberd 23.01 as a server for Moot: logins over TLS, routing, and nothing else.
# ejabberd-site.yml defines the words in capitals, and includes this file.

hosts: [DOMAIN]
certfiles: CERTIFICATES
acme:
  auto: false
loglevel: info

listen:
  - module: ejabberd_c2s
    ip: INTERFACE
    port: PORT
    backlog: 512
    starttls_required: true
    protocol_options: [no_sslv3, no_tlsv1, no_tlsv1_1, no_compression]
    max_stanza_size: 262144
    shaper: c2s_shaper

s2s_access: none
auth_password_format: scram
disable_sasl_mechanisms: [digest-md5, X-OAUTH2]

acl:
  referees:
    user: REFEREES
  registrants:
    ip: REGISTER_FROM

access_rules:
  registration:
    allow: registrants

# Debian's 3 kB/s is two messages a second. A referee speaks to everyone, so it has no limit.
shaper:
  agent:
    rate: 1000000
    burst_size: 5000000
shaper_rules:
  max_user_sessions: 100
  c2s_shaper:
    none: referees
    agent: all

registration_timeout: infinity

# No mod_offline: an account that was absent asks the referee for what it missed.
modules:
  mod_ping: {}
  mod_roster: {}  # stock SPADE agents ask for theirs
  mod_register:
    ip_access: registration
