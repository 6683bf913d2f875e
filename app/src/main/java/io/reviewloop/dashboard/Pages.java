package io.reviewloop.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.loop.GuardService;
import io.reviewloop.loop.LoopService;
import io.reviewloop.loop.NotificationService;
import io.reviewloop.loop.OverviewService;
import io.reviewloop.loop.RecordService;
import io.reviewloop.model.Attention;
import io.reviewloop.model.DeliveryView;
import io.reviewloop.model.History;
import io.reviewloop.model.LoopState;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import tools.jackson.databind.json.JsonMapper;

@Controller
class Pages {
    private static final int CARDS = 10;
    private static final int ROWS = 25;
    private static final int ROUNDS = 12;
    private static final int DELIVERIES = 50;
    private static final int ENTRIES = 25;
    private static final int MOST_ENTRIES = 1000;

    private final OverviewService overview;
    private final LoopService loops;
    private final NotificationService notifications;
    private final GuardService guard;
    private final RecordService record;

    Pages(
            OverviewService overview,
            LoopService loops,
            NotificationService notifications,
            GuardService guard,
            RecordService record) {
        this.guard = guard;
        this.record = record;
        this.loops = loops;
        this.overview = overview;
        this.notifications = notifications;
    }

    @GetMapping("/")
    String home(
            @RequestParam(defaultValue = "") String q,
            @RequestParam @Nullable LoopState state,
            @RequestParam(defaultValue = "1") int page,
            @RequestParam(defaultValue = "1") int inbox,
            Model model) {
        var needsYou = Paging.load("inbox", inbox, CARDS, offset -> overview.needsYou(offset, CARDS));
        var all = Paging.load("page", page, ROWS, offset -> overview.search(q, state, offset, ROWS));
        model.addAttribute("needsYou", needsYou)
                .addAttribute("loops", all)
                .addAttribute("q", q)
                .addAttribute("state", state)
                .addAttribute("states", LoopState.values())
                .addAttribute("silent", notifications.channels().isEmpty());
        return framed("home", model);
    }

    @GetMapping("/loops/{id}")
    String loop(@PathVariable long id, @RequestParam(defaultValue = "false") boolean all, Model model) {
        History history = overview.history(id, all ? Integer.MAX_VALUE : ROUNDS);
        Attention attention = overview.attention(id);
        model.addAttribute("it", attention)
                .addAttribute("loopsGuard", GuardPanel.of(guard, attention.loop()))
                .addAttribute("entries", record.latest(id, all ? MOST_ENTRIES : ENTRIES))
                .addAttribute("history", history)
                .addAttribute("chart", Chart.of(history))
                .addAttribute("shortened", !all && history.rounds().size() >= ROUNDS)
                .addAttribute("headNow", overview.headNow(id).orElse(null));
        return framed("loop", model);
    }

    @GetMapping("/loops/{id}/patch")
    ResponseEntity<byte[]> patch(@PathVariable long id, @RequestParam @Nullable List<Integer> rounds) {
        return ResponseEntity.ok()
                .contentType(MediaType.valueOf("text/x-diff"))
                .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=loop-%d.patch".formatted(id))
                .body((rounds == null ? loops.patch(id) : loops.patch(id, rounds)).bytes());
    }

    @GetMapping("/loops/{id}/record")
    ResponseEntity<byte[]> export(@PathVariable long id) {
        String lines = record.export(id).stream()
                .map(entry -> JsonMapper.shared().writeValueAsString(entry) + "\n")
                .collect(Collectors.joining());
        return ResponseEntity.ok()
                .contentType(MediaType.APPLICATION_NDJSON)
                .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=loop-%d.jsonl".formatted(id))
                .body(lines.getBytes(UTF_8));
    }

    @GetMapping("/guard")
    String guard(Model model) {
        model.addAttribute("entries", record.latest(null, ENTRIES));
        return framed("guard", model);
    }

    @GetMapping("/notifications")
    String notifications(@RequestParam(defaultValue = "0") long before, Model model) {
        List<DeliveryView> deliveries = notifications.deliveries(before, DELIVERIES);
        model.addAttribute("channels", notifications.channels())
                .addAttribute("deliveries", deliveries)
                .addAttribute(
                        "older",
                        deliveries.size() < DELIVERIES
                                ? null
                                : deliveries.get(DELIVERIES - 1).id());
        return framed("notifications", model);
    }

    /** Every page carries what needs a person, for its badge and for the browser's notifications. */
    private String framed(String page, Model model) {
        model.addAttribute("show", new Show())
                .addAttribute("page", page)
                .addAttribute("guard", GuardPanel.of(guard))
                .addAttribute("budget", overview.budget().orElse(null))
                .addAttribute("news", overview.news(CARDS));
        return page;
    }
}
