package io.reviewloop.testing;

import java.io.IOException;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Lends a rig to each test class that asks for one. Classes run side by side, each on one thread, so there are at most
 * as many rigs as threads. JUnit applies this extension to every class.
 */
public final class TestRigPool implements AfterAllCallback {
    private static final Deque<TestRig> IDLE = new ConcurrentLinkedDeque<>();
    private static final ThreadLocal<TestRig> LENT = new ThreadLocal<>();

    /** Returns the rig that the current test class has to itself. Call it on the test's own thread. */
    public static TestRig borrow() throws IOException {
        if (LENT.get() == null) {
            TestRig idle = IDLE.pollFirst();
            LENT.set(idle == null ? new TestRig() : idle);
        }
        return LENT.get();
    }

    @Override
    public void afterAll(ExtensionContext context) {
        TestRig rig = LENT.get();
        if (rig == null) {
            return;
        }
        LENT.remove();
        rig.stopIfCustomised();
        // A rig whose service is running is lent first, which saves a start.
        if (rig.isRunning()) {
            IDLE.addFirst(rig);
        } else {
            IDLE.addLast(rig);
        }
    }
}
