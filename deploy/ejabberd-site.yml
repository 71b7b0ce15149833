# Edit this, and install it as /etc/ejabberd/ejabberd.yml.
define_macro:
  DOMAIN: localhost
  INTERFACE: 127.0.0.1 # "::" for every interface
  PORT: 5222
  CERTIFICATES: [/etc/moot/certificates/localhost.crt, /etc/moot/certificates/localhost.key]
  REFEREES: [referee] # accounts with no rate limit
  REGISTER_FROM: [] # networks from which anyone may make an account, such as 127.0.0.1/32
include_config_file: /etc/moot/ejabberd.yml
