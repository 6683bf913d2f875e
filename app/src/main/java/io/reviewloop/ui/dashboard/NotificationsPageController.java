package io.reviewloop.ui.dashboard;

import io.reviewloop.access.Requester;
import io.reviewloop.notification.NotificationAdminService;
import io.reviewloop.notification.NotificationDelivery;
import java.util.List;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

@Controller
record NotificationsPageController(PageLayout layout, NotificationAdminService notifications) {
    private static final int PAGE_SIZE = 50;

    @GetMapping("/notifications")
    String show(Requester requester, @RequestParam(defaultValue = "") List<Long> before, Model model) {
        model.addAttribute("channels", requester.isOperator() ? notifications.channels(requester) : null);
        model.addAttribute(
                "deliveries",
                CursorPage.load(
                        "before",
                        before,
                        PAGE_SIZE,
                        NotificationDelivery::id,
                        (id, limit) -> notifications.deliveries(requester, id, limit)));
        return layout.render(requester, "notifications", model);
    }

    @PostMapping("/notifications/test")
    RedirectBackView sendTest(Requester requester) {
        notifications.sendTest(requester);
        return RedirectBackView.success(
                "A test message is on its way to every channel. The delivery log shows whether it arrives.");
    }
}
