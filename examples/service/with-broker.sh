# Runs a Python program beside a broker on a free port, which it is given as its argument. Needs bash 4.
coproc moot broker monitor operator dba --port 0 2>&1
broker=$COPROC_PID
trap 'kill $broker; wait' EXIT
read -r greeting <&"${COPROC[0]}"    # "Listening on 127.0.0.1:PORT", or an error
echo "$greeting"
python "$1" "${greeting##*:}"
