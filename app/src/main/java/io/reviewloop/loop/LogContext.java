package io.reviewloop.loop;

import java.util.concurrent.ThreadFactory;
import org.slf4j.MDC;

/** Has log lines say which loop they are about. */
public final class LogContext {
    private static final String LOOP = "loop";

    private LogContext() {}

    public static void run(long loopId, Runnable work) {
        MDC.put(LOOP, String.valueOf(loopId));
        try {
            work.run();
        } finally {
            MDC.remove(LOOP);
        }
    }

    /** For a pool that serves one loop. */
    static ThreadFactory threadsOf(long loopId) {
        return work -> new Thread(() -> run(loopId, work));
    }
}
