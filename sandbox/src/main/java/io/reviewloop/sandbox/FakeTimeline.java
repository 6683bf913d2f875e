package io.reviewloop.sandbox;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** When a pull request was opened, labelled, marked ready, force-pushed and given another base. */
final class FakeTimeline {
    private final SandboxState sandboxState;
    private final Instant openedAt;
    private final List<Map<String, @Nullable Object>> events = new CopyOnWriteArrayList<>();

    FakeTimeline(SandboxState sandboxState) {
        this.sandboxState = sandboxState;
        this.openedAt = sandboxState.now();
    }

    Instant openedAt() {
        return openedAt;
    }

    /** The events of these {@code itemTypes}, or all events if it is null, as GraphQL objects and oldest first. */
    List<Map<String, @Nullable Object>> events(@Nullable List<String> itemTypes) {
        return events.stream()
                .filter(event -> itemTypes == null || itemTypes.contains(itemType(event)))
                .toList();
    }

    private static String itemType(Map<String, @Nullable Object> event) {
        return String.valueOf(event.get("__typename"))
                .replaceAll("(?<=.)(?=\\p{Lu})", "_")
                .toUpperCase(Locale.ROOT);
    }

    /** Adds an event that has only a type and a time. */
    void add(String type) {
        events.add(event(type));
    }

    void labelled(FakeAccount by, String label) {
        Map<String, @Nullable Object> event = event("LabeledEvent");
        event.put("label", Map.of("name", label));
        event.put("actor", GraphQlNodeMapper.actor(by));
        events.add(event);
    }

    private Map<String, @Nullable Object> event(String type) {
        return new HashMap<>(Map.of(
                "__typename",
                type,
                "id",
                "EV_" + UUID.randomUUID(),
                "createdAt",
                sandboxState.now().toString()));
    }
}
