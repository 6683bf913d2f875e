package io.reviewloop.workspace.network;

import static io.reviewloop.workspace.confinement.HostMachine.readOrEmpty;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the TCP ports on which the service's machine listens. */
final class ListeningPorts {
    /** A row of the kernel's table has the local address, the remote one and the state, all in hexadecimal. */
    private static final Pattern LISTENING = Pattern.compile(": \\p{XDigit}+:(\\p{XDigit}{4}) \\S+ 0A ");

    private ListeningPorts() {}

    static List<Integer> findAll() {
        return Stream.of("/proc/net/tcp", "/proc/net/tcp6")
                .flatMap(table -> LISTENING.matcher(readOrEmpty(Path.of(table))).results())
                .map(row -> Integer.valueOf(row.group(1), 16))
                .distinct()
                .toList();
    }
}
