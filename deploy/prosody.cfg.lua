-- Prosody 0.12 as a server for Moot: logins over TLS, routing, and nothing else.
-- Vary it through the environment; prosody.env lists the variables.

local function words(text)
	local list = {}
	for word in text:gmatch("%S+") do list[#list + 1] = word end
	return list
end

local domain = ENV_MOOT_DOMAIN or "localhost"

interfaces = words(ENV_MOOT_INTERFACES or "127.0.0.1")
c2s_ports = { tonumber(ENV_MOOT_PORT or 5222) }
data_path = ENV_MOOT_DATA or "/var/lib/prosody"
certificates = ENV_MOOT_CERTIFICATES or "/etc/moot/certificates" -- DOMAIN.crt and DOMAIN.key
log = { info = "*console" }

modules_enabled = { "tls", "saslauth", "ping", "roster", "limits", "register" }
-- Nothing is kept for an absent account: it asks the referee for what it missed.
modules_disabled = { "offline", "s2s", "s2s_auth_certs" }

c2s_require_encryption = true
authentication = "internal_hashed"
c2s_timeout = 30

allow_registration = (ENV_MOOT_REGISTER_FROM or "") ~= ""
allowlist_registration_only = true
registration_allowlist = words(ENV_MOOT_REGISTER_FROM or "")

-- Debian's 10 kB/s is eight messages a second. A referee speaks to everyone, so it has no limit.
limits = { c2s = { rate = "1mb/s", burst = "5s" } }
local referees = words(ENV_MOOT_REFEREES or "referee")
for index, user in ipairs(referees) do referees[index] = user .. "@" .. domain end
unlimited_jids = referees
c2s_stanza_size_limit = 256 * 1024

-- Nagle's algorithm would hold back each small reply.
network_settings = { nagle = false }
-- By default Prosody collects garbage almost without pause, to save memory.
gc = { mode = "incremental", threshold = 200, speed = 200 }

VirtualHost(domain)
