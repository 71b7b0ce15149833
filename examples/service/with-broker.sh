# Runs a Python program beside a broker on a free port, which it is given as its argument. Needs bash 4.
coproc moot broker monitor operator dba --port 0
broker=$COPROC_PID
trap 'kill $broker; wait' EXIT
read -r _ _ address <&"${COPROC[0]}"    # "Listening on 127.0.0.1:PORT"
python "$1" "${address#*:}"
