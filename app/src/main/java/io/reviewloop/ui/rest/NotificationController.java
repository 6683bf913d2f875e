package io.reviewloop.ui.rest;

import io.reviewloop.access.Requester;
import io.reviewloop.notification.NotificationAdminService;
import io.reviewloop.notification.NotificationDelivery;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
@Tag(name = "notifications")
record NotificationController(NotificationAdminService notifications) {
    record QueuedTest(List<String> channels) {}

    @GetMapping("/deliveries")
    @Operation(summary = "List the deliveries of notifications, newest first")
    Page<NotificationDelivery> deliveries(Requester requester, Page.Request page) {
        return page.load(NotificationDelivery::id, (before, size) -> notifications.deliveries(requester, before, size));
    }

    @PostMapping("/notifications/test")
    @ResponseStatus(HttpStatus.ACCEPTED)
    @Operation(summary = "Queue a test message for every channel")
    QueuedTest sendTest(Requester requester) {
        notifications.sendTest(requester);
        return new QueuedTest(notifications.channels(requester));
    }
}
