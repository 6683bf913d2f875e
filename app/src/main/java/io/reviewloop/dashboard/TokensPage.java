package io.reviewloop.dashboard;

import io.reviewloop.access.Requester;
import io.reviewloop.access.TokenService;
import io.reviewloop.model.NamedToken;
import java.util.List;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
class TokensPage {
    private static final int TOKENS = 50;

    private final Frame frame;
    private final TokenService tokens;

    TokensPage(Frame frame, TokenService tokens) {
        this.frame = frame;
        this.tokens = tokens;
    }

    @GetMapping("/tokens")
    String show(Requester who, @RequestParam(defaultValue = "0") long from, Model model) {
        List<NamedToken> found = tokens.list(who, from, TOKENS);
        model.addAttribute("tokens", found)
                .addAttribute(
                        "newer",
                        found.size() < TOKENS ? null : found.get(TOKENS - 1).id());
        return frame.around(who, "tokens", model);
    }

    /** With no redirect, since a message for the next page would put the secret into the session's row. */
    @PostMapping("/tokens")
    ModelAndView make(Requester who, @RequestParam String name, @RequestParam NamedToken.Scope scope) {
        return new ModelAndView("token-made", "made", tokens.make(who, name.strip(), scope));
    }

    @PostMapping("/tokens/{tokenId}/revoke")
    Back revoke(Requester who, @PathVariable long tokenId) {
        return Back.success("The token \"%s\" is revoked."
                .formatted(tokens.revoke(who, tokenId).name()));
    }
}
