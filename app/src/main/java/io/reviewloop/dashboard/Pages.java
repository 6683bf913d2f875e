package io.reviewloop.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.access.Requester;
import io.reviewloop.access.TokenService;
import io.reviewloop.facade.GuardService;
import io.reviewloop.facade.LoopService;
import io.reviewloop.facade.NotificationService;
import io.reviewloop.facade.OverviewService;
import io.reviewloop.facade.RecordService;
import io.reviewloop.model.Attention;
import io.reviewloop.model.DeliveryView;
import io.reviewloop.model.History;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.NamedToken;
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
    private static final int ACTIONS = 5;
    private static final int TOKENS = 50;

    private final OverviewService overview;
    private final LoopService loops;
    private final NotificationService notifications;
    private final GuardService guard;
    private final RecordService record;
    private final TokenService tokens;

    Pages(
            OverviewService overview,
            LoopService loops,
            NotificationService notifications,
            GuardService guard,
            RecordService record,
            TokenService tokens) {
        this.guard = guard;
        this.record = record;
        this.loops = loops;
        this.overview = overview;
        this.notifications = notifications;
        this.tokens = tokens;
    }

    @GetMapping("/")
    String home(
            Requester who,
            @RequestParam(defaultValue = "") String q,
            @RequestParam @Nullable LoopState state,
            @RequestParam(defaultValue = "1") int page,
            @RequestParam(defaultValue = "1") int inbox,
            Model model) {
        var needsYou = Paging.load("inbox", inbox, CARDS, offset -> overview.needsYou(who, offset, CARDS));
        var all = Paging.load("page", page, ROWS, offset -> overview.search(who, q, state, offset, ROWS));
        model.addAttribute("needsYou", needsYou)
                .addAttribute("loops", all)
                .addAttribute("q", q)
                .addAttribute("state", state)
                .addAttribute("states", LoopState.values())
                .addAttribute(
                        "silent",
                        who.isOperator() && notifications.channels(who).isEmpty());
        return framed(who, "home", model);
    }

    @GetMapping("/loops/{id}")
    String loop(Requester who, @PathVariable long id, @RequestParam(defaultValue = "false") boolean all, Model model) {
        History history = overview.history(who, id, all ? Integer.MAX_VALUE : ROUNDS);
        Attention attention = overview.attention(who, id);
        model.addAttribute("it", attention)
                .addAttribute("loopsGuard", GuardPanel.of(who, guard, id))
                .addAttribute("acts", who.mayWrite(attention.loop().repository()))
                .addAttribute("actions", record.actions(who, id, ACTIONS))
                .addAttribute("entries", record.latest(who, id, all ? MOST_ENTRIES : ENTRIES))
                .addAttribute("history", history)
                .addAttribute("chart", Chart.of(history))
                .addAttribute("shortened", !all && history.rounds().size() >= ROUNDS)
                .addAttribute("headNow", overview.headNow(who, id).orElse(null));
        return framed(who, "loop", model);
    }

    @GetMapping("/loops/{id}/patch")
    ResponseEntity<byte[]> patch(Requester who, @PathVariable long id, @RequestParam @Nullable List<Integer> rounds) {
        return ResponseEntity.ok()
                .contentType(MediaType.valueOf("text/x-diff"))
                .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=loop-%d.patch".formatted(id))
                .body((rounds == null ? loops.patch(who, id) : loops.patch(who, id, rounds)).bytes());
    }

    @GetMapping("/loops/{id}/record")
    ResponseEntity<byte[]> export(Requester who, @PathVariable long id) {
        String lines = record.export(who, id).stream()
                .map(entry -> JsonMapper.shared().writeValueAsString(entry) + "\n")
                .collect(Collectors.joining());
        return ResponseEntity.ok()
                .contentType(MediaType.APPLICATION_NDJSON)
                .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=loop-%d.jsonl".formatted(id))
                .body(lines.getBytes(UTF_8));
    }

    @GetMapping("/guard")
    String guard(Requester who, Model model) {
        model.addAttribute("entries", who.isOperator() ? record.latest(who, null, ENTRIES) : null);
        return framed(who, "guard", model);
    }

    @GetMapping("/notifications")
    String notifications(Requester who, @RequestParam(defaultValue = "0") long before, Model model) {
        List<DeliveryView> deliveries = notifications.deliveries(who, before, DELIVERIES);
        model.addAttribute("channels", who.isOperator() ? notifications.channels(who) : null)
                .addAttribute("deliveries", deliveries)
                .addAttribute(
                        "older",
                        deliveries.size() < DELIVERIES
                                ? null
                                : deliveries.get(DELIVERIES - 1).id());
        return framed(who, "notifications", model);
    }

    @GetMapping("/tokens")
    String tokens(Requester who, @RequestParam(defaultValue = "0") long from, Model model) {
        List<NamedToken> found = tokens.list(who, from, TOKENS);
        model.addAttribute("tokens", found)
                .addAttribute(
                        "newer",
                        found.size() < TOKENS ? null : found.get(TOKENS - 1).id());
        return framed(who, "tokens", model);
    }

    /** Every page carries what needs a person, for its badge and for the browser's notifications. */
    private String framed(Requester who, String page, Model model) {
        model.addAttribute("show", new Show())
                .addAttribute("who", who)
                .addAttribute("page", page)
                .addAttribute("guard", GuardPanel.of(who, guard))
                .addAttribute("budget", who.isOperator() ? overview.budget(who).orElse(null) : null)
                .addAttribute("news", overview.news(who, CARDS));
        return page;
    }
}
