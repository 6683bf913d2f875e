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
final class Timeline {
    private final World world;
    private final Instant openedAt;
    private final List<Map<String, @Nullable Object>> events = new CopyOnWriteArrayList<>();

    Timeline(World world) {
        this.world = world;
        this.openedAt = world.now();
    }

    Instant openedAt() {
        return openedAt;
    }

    /** The events of these {@code itemTypes}, or of all, in GitHub's shapes and oldest first. */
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

    /** Adds an event that has nothing but its time. */
    void add(String type) {
        events.add(event(type));
    }

    void labelled(Account by, String label) {
        Map<String, @Nullable Object> event = event("LabeledEvent");
        event.put("label", Map.of("name", label));
        event.put("actor", Nodes.actor(by));
        events.add(event);
    }

    private Map<String, @Nullable Object> event(String type) {
        return new HashMap<>(Map.of(
                "__typename",
                type,
                "id",
                "EV_" + UUID.randomUUID(),
                "createdAt",
                world.now().toString()));
    }
}
