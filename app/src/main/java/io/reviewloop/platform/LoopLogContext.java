package io.reviewloop.platform;

import java.util.concurrent.ThreadFactory;
import org.slf4j.MDC;

/** Adds the loop's id to log lines. */
public final class LoopLogContext {

    private LoopLogContext() {}

    public static void run(long loopId, Runnable work) {
        try (var unused = MDC.putCloseable("loop", String.valueOf(loopId))) {
            work.run();
        }
    }

    /** Creates the threads of a pool that serves one loop. */
    public static ThreadFactory threadFactoryFor(long loopId) {
        return work -> new Thread(() -> run(loopId, work));
    }
}
