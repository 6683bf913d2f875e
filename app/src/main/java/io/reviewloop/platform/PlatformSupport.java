package io.reviewloop.platform;

import java.util.Optional;

/** Describes the service's limitations on each operating system. It has been run only on Linux. */
public final class PlatformSupport {
    private PlatformSupport() {}

    /** {@code osName} is Java's {@code os.name} property. */
    public static Optional<String> warningFor(String osName) {
        if (osName.equals("Linux")) {
            return Optional.empty();
        }
        String limits = osName.startsWith("Windows")
                ? "Builds need sh on the PATH, as Git for Windows has it, and the plugin's guard hook needs bash. WSL 2 has neither limit."
                : "A daemon that a build starts may outlive it.";
        return Optional.of("ReviewLoop has not been tried on %s. %s See docs/deployment.md.".formatted(osName, limits));
    }
}
