package io.reviewloop.sandbox;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** When a pull request was opened, labelled and marked ready. */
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

    /** In GitHub's shapes, oldest first. */
    List<Map<String, @Nullable Object>> events() {
        return events;
    }

    void labelled(Account by, String label) {
        Map<String, @Nullable Object> event = event("LabeledEvent");
        event.put("label", Map.of("name", label));
        event.put("actor", Nodes.actor(by));
        events.add(event);
    }

    void markedReady() {
        events.add(event("ReadyForReviewEvent"));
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
