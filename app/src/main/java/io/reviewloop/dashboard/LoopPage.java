package io.reviewloop.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.access.Requester;
import io.reviewloop.facade.GuardService;
import io.reviewloop.facade.LoopService;
import io.reviewloop.facade.OverviewService;
import io.reviewloop.facade.RecordService;
import io.reviewloop.facade.VerificationService;
import io.reviewloop.model.Attention;
import io.reviewloop.model.History;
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

/** A loop's page and its downloads. */
@Controller
class LoopPage {
    private static final int ROUNDS = 12;
    private static final int ENTRIES = 25;
    private static final int MOST_ENTRIES = 1000;
    private static final int ACTIONS = 5;

    private final Frame frame;
    private final OverviewService overview;
    private final LoopService loops;
    private final VerificationService verification;
    private final GuardService guard;
    private final RecordService record;

    LoopPage(
            Frame frame,
            OverviewService overview,
            LoopService loops,
            VerificationService verification,
            GuardService guard,
            RecordService record) {
        this.frame = frame;
        this.overview = overview;
        this.loops = loops;
        this.verification = verification;
        this.guard = guard;
        this.record = record;
    }

    @GetMapping("/loops/{id}")
    String show(Requester who, @PathVariable long id, @RequestParam(defaultValue = "false") boolean all, Model model) {
        History history = overview.history(who, id, all ? Integer.MAX_VALUE : ROUNDS);
        Attention attention = overview.attention(who, id);
        model.addAttribute("it", attention)
                .addAttribute("loopsGuard", GuardPanel.of(who, guard, id))
                .addAttribute("acts", who.mayWrite(attention.loop().repository()))
                .addAttribute("actions", record.actions(who, id, ACTIONS))
                .addAttribute("entries", record.latest(who, id, all ? MOST_ENTRIES : ENTRIES))
                .addAttribute("plan", verification.find(who, id).orElse(null))
                .addAttribute("history", history)
                .addAttribute("chart", Chart.of(history))
                .addAttribute("shortened", !all && history.rounds().size() >= ROUNDS)
                .addAttribute("headNow", overview.headNow(who, id).orElse(null));
        return frame.around(who, "loop", model);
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
}
