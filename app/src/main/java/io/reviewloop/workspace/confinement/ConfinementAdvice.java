package io.reviewloop.workspace.confinement;

import java.util.Optional;
import java.util.regex.Pattern;

/** Recognises failures that confinement may have caused, but that show only in the command's own output. */
final class ConfinementAdvice {
    private static final Pattern CONNECTION_ERROR = Pattern.compile(
            "(?i)connection refused|network is unreachable|no route to host|(?:could not|couldn't|can't|failed to) connect to"
                    + "|\\b(?:ECONNREFUSED|ENETUNREACH|EHOSTUNREACH|ENOTFOUND|EAI_AGAIN|ConnectException|UnknownHostException)\\b"
                    + "|failure in name resolution|name or service not known|could not (?:resolve|translate) host|no such host");

    private static final Pattern CANNOT_START_PROCESS = Pattern.compile(
            "(?i)(?:cannot|can't) fork|\\b(?:v?fork|spawn|pthread_create)\\b.{0,200}(?:resource temporarily unavailable|EAGAIN)"
                    + "|unable to create (?:new )?native thread|failed to create new OS thread|can't start new thread");

    private ConfinementAdvice() {}

    /** A connection that ignores the proxy never comes to the filter, so the filter cannot name it. */
    static Optional<String> onConnectionError(String output, boolean networkOn) {
        if (!CONNECTION_ERROR.matcher(output).find()) {
            return Optional.empty();
        }
        return Optional.of(
                networkOn
                        ? "A confined build has its own network and its own localhost. If it needs a server outside, add that server's host:port to reviewloop.verify.hosts."
                        : "A confined build has its own network, and reviewloop.verify.network is off. If it needs a server outside, turn that on and add the server's host:port to reviewloop.verify.hosts.");
    }

    /** A container's engine does not record that it denied a new process. */
    static Optional<String> onProcessError(String output, int limit) {
        return CANNOT_START_PROCESS.matcher(output).find()
                ? Optional.of(
                        "The command could not start a process or a thread. Its container has a limit of %d processes and threads (reviewloop.verify.limits.processes)."
                                .formatted(limit))
                : Optional.empty();
    }
}
