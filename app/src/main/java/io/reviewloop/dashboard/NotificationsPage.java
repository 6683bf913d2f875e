package io.reviewloop.dashboard;

import io.reviewloop.access.Requester;
import io.reviewloop.facade.NotificationService;
import io.reviewloop.model.DeliveryView;
import java.util.List;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

@Controller
class NotificationsPage {
    private static final int DELIVERIES = 50;

    private final Frame frame;
    private final NotificationService notifications;

    NotificationsPage(Frame frame, NotificationService notifications) {
        this.frame = frame;
        this.notifications = notifications;
    }

    @GetMapping("/notifications")
    String show(Requester who, @RequestParam(defaultValue = "0") long before, Model model) {
        List<DeliveryView> deliveries = notifications.deliveries(who, before, DELIVERIES);
        model.addAttribute("channels", who.isOperator() ? notifications.channels(who) : null)
                .addAttribute("deliveries", deliveries)
                .addAttribute(
                        "older",
                        deliveries.size() < DELIVERIES
                                ? null
                                : deliveries.get(DELIVERIES - 1).id());
        return frame.around(who, "notifications", model);
    }

    @PostMapping("/notifications/test")
    Back sendTest(Requester who) {
        notifications.sendTest(who);
        return Back.success("A test message is on its way to every channel.");
    }
}
