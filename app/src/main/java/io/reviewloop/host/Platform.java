package io.reviewloop.host;

import java.util.Optional;

/** What the service cannot do on an operating system. It has been run only on Linux. */
public final class Platform {
    private Platform() {}

    /** {@code system} is Java's {@code os.name}. */
    public static Optional<String> caveat(String system) {
        if (system.equals("Linux")) {
            return Optional.empty();
        }
        String limits = system.startsWith("Windows")
                ? "Builds need sh on the PATH, as Git for Windows has it, and the plugin's guard hook needs bash. WSL 2 has neither limit."
                : "A daemon that a build starts may outlive it.";
        return Optional.of("ReviewLoop has not been tried on %s. %s See docs/deployment.md.".formatted(system, limits));
    }
}
