package io.reviewloop.sandbox;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Faults to inject. A call is named by its GraphQL root field, or is {@link #PUSH} or {@link #FETCH}. */
public final class Faults {
    public static final String PUSH = "git-receive-pack";
    public static final String FETCH = "git-upload-pack";

    /** To a git call, any but the reset and {@code UNAUTHORIZED} is a bad gateway. */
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
        /** HTTP 200 with the data, and an error beside it. */
        PARTIAL,
        /** The same, with a {@code FORBIDDEN} error, as for one field of the answer. */
        PARTLY_FORBIDDEN,
        /** HTTP 200 with a web page, as a proxy might send. */
        HTML
    }

    private final Map<String, Fault> once = new ConcurrentHashMap<>();
    private final Map<String, Fault> always = new ConcurrentHashMap<>();
    private final Map<String, Runnable> before = new ConcurrentHashMap<>();
    private final Set<String> chokesOn = ConcurrentHashMap.newKeySet();

    private volatile int mostItems = Integer.MAX_VALUE;

    Faults() {}

    /** A query for larger pages or more ids than this gets {@code RESOURCE_LIMITS_EXCEEDED}. */
    public void limitQueriesTo(int items) {
        mostItems = items;
    }

    boolean isTooLarge(int items) {
        return items > mostItems;
    }

    public void once(String call, Fault fault) {
        once.put(call, fault);
    }

    public void always(String call, Fault fault) {
        always.put(call, fault);
    }

    /** Every batch that asks for this node times out. */
    public void chokeOn(String id) {
        chokesOn.add(id);
    }

    /** Runs just before the next such call, to lose a race on purpose. */
    public void before(String call, Runnable action) {
        before.put(call, action);
    }

    /** The calls whose {@link #once} has not struck yet. */
    public Set<String> unused() {
        return Set.copyOf(once.keySet());
    }

    public void clear() {
        once.clear();
        always.clear();
        before.clear();
        chokesOn.clear();
        mostItems = Integer.MAX_VALUE;
    }

    boolean chokes(Map<String, Object> variables) {
        return variables.get("ids") instanceof List<?> ids && ids.stream().anyMatch(chokesOn::contains);
    }

    @Nullable
    Fault next(String call) {
        Optional.ofNullable(before.remove(call)).ifPresent(Runnable::run);
        Fault fault = once.remove(call);
        return fault != null ? fault : always.get(call);
    }
}
