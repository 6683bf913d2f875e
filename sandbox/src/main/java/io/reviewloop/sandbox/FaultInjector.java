package io.reviewloop.sandbox;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Injects faults into calls. A call is identified by its GraphQL root field, or is {@link #PUSH} or {@link #FETCH}. */
public final class FaultInjector {
    public static final String PUSH = "git-receive-pack";
    public static final String FETCH = "git-upload-pack";

    /** For a git call, every fault except {@code RESET_AFTER_EFFECT} and {@code UNAUTHORIZED} is a 502. */
    public enum Fault {
        BAD_GATEWAY,
        /** The call takes effect, and then its answer is a 502. */
        BAD_GATEWAY_AFTER_EFFECT,
        /** The call takes effect, and its answer is a 504. In GraphQL it is charged ten seconds, and extra points. */
        TIME_OUT,
        /** The call takes effect, and then the connection is dropped. */
        RESET_AFTER_EFFECT,
        UNAUTHORIZED,
        /** HTTP 403 with {@code retry-after: 120}. */
        SECONDARY_LIMIT,
        /** HTTP 200 with a {@code FORBIDDEN} error. */
        FORBIDDEN,
        /** HTTP 200 with both the data and an error. */
        PARTIAL,
        /** HTTP 200 with the data and a {@code FORBIDDEN} error, as when one field may not be read. */
        PARTLY_FORBIDDEN,
        /** HTTP 200 with a web page, as a proxy might send. */
        HTML
    }

    private final Map<String, Fault> once = new ConcurrentHashMap<>();
    private final Map<String, Fault> always = new ConcurrentHashMap<>();
    private final Map<String, Runnable> before = new ConcurrentHashMap<>();
    private final Set<String> timeOutNodeIds = ConcurrentHashMap.newKeySet();

    private volatile int maxItems = Integer.MAX_VALUE;

    FaultInjector() {}

    /** A query for larger pages or more ids than this gets {@code RESOURCE_LIMITS_EXCEEDED}. */
    public void limitQueriesTo(int items) {
        maxItems = items;
    }

    boolean isTooLarge(int items) {
        return items > maxItems;
    }

    public void once(String call, Fault fault) {
        once.put(call, fault);
    }

    public void always(String call, Fault fault) {
        always.put(call, fault);
    }

    /** Every batch that asks for this node times out. */
    public void timeOutOnNode(String id) {
        timeOutNodeIds.add(id);
    }

    /** Runs the action just before the next such call, so that a test can make the service lose a race. */
    public void before(String call, Runnable action) {
        before.put(call, action);
    }

    /** The calls whose {@link #once} fault has not been triggered yet. */
    public Set<String> untriggered() {
        return Set.copyOf(once.keySet());
    }

    public void clear() {
        once.clear();
        always.clear();
        before.clear();
        timeOutNodeIds.clear();
        maxItems = Integer.MAX_VALUE;
    }

    boolean timesOut(Map<String, Object> variables) {
        return variables.get("ids") instanceof List<?> ids && ids.stream().anyMatch(timeOutNodeIds::contains);
    }

    @Nullable
    Fault next(String call) {
        Optional.ofNullable(before.remove(call)).ifPresent(Runnable::run);
        Fault fault = once.remove(call);
        return fault != null ? fault : always.get(call);
    }
}
