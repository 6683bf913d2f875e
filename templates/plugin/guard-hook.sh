#!/bin/sh
# ReviewLoop's guard hook. It reads a tool call on standard input, and prints a denial or nothing.
# The arguments are the command `reviewloop guard hook`, which starts Java. It runs only if curl cannot do the job.
folder=$REVIEWLOOP_DATA_DIR
address=
[ ! -e "$folder/address" ] || read -r address <"$folder/address" || exec "$@"

# Another service cannot see this machine's files, so Java has to inspect the call here.
[ -z "${REVIEWLOOP_URL:-}" ] || [ "${REVIEWLOOP_URL%/}" = "$address" ] || exec "$@"

# A service that is down must not block a person's work.
[ -n "$address" ] || exit 0

token=${REVIEWLOOP_API_TOKEN:-}
[ -n "$token" ] || read -r token <"$folder/api-token"
case $token in '' | *[![:graph:]]*) exec "$@" ;; esac
[ -S "$folder/guard.sock" ] || exec "$@"

# The token and the payload stay out of curl's arguments, which other users can read. The socket has no TLS.
payload=$(cat)
answer=$(
  printf '%s\n%s' "${HOME:-}" "$payload" |
    curl --disable --silent --max-time 3 --noproxy '*' --unix-socket "$folder/guard.sock" \
      --header @/dev/fd/3 --header 'Content-Type: text/plain' --data-binary @- --write-out '%{http_code}' \
      "http://${address#*://}/api/v1/guard/hook" 3<<HEADER
Authorization: Bearer $token
HEADER
)

# curl exits with 28 when the time is up. Java would wait as long again, and would get the same 401, 403 or 503.
case $?:$answer in
  0:*200) printf '%s\n' "${answer%200}" ;;
  0:204 | 0:*401 | 0:*403 | 0:*503 | 28:*) ;;
  *) printf '%s' "$payload" | "$@" ;;
esac
