package io.reviewloop.platform.process;

/** Tells whether this process has been told to end, as by Ctrl-C. */
public final class JvmShutdown {
    private JvmShutdown() {}

    /** Java says so only by refusing any change to its shutdown hooks. */
    public static boolean isInProgress() {
        try {
            Runtime.getRuntime().removeShutdownHook(new Thread(() -> {}));
            return false;
        } catch (IllegalStateException shuttingDown) {
            return true;
        }
    }
}
