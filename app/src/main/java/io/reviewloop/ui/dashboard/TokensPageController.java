package io.reviewloop.ui.dashboard;

import io.reviewloop.access.NamedToken;
import io.reviewloop.access.Requester;
import io.reviewloop.access.TokenService;
import io.reviewloop.platform.PublicUrl;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

@Controller
record TokensPageController(PageLayout layout, TokenService tokens, PublicUrl publicUrl) {
    private static final int PAGE_SIZE = 50;

    @GetMapping("/tokens")
    String show(Requester requester, @RequestParam(defaultValue = "") List<Long> from, Model model) {
        model.addAttribute(
                "tokens",
                CursorPage.load(
                        "from", from, PAGE_SIZE, NamedToken::id, (id, limit) -> tokens.list(requester, id, limit)));
        return layout.render(requester, "tokens", model);
    }

    /** Renders the page without a redirect, because a flash message would store the secret in the session table. */
    @PostMapping("/tokens")
    ModelAndView make(Requester requester, @RequestParam String name, @RequestParam NamedToken.Scope scope) {
        String address = publicUrl
                .value()
                .orElseGet(() ->
                        ServletUriComponentsBuilder.fromCurrentContextPath().toUriString());
        return new ModelAndView(
                "token-made", Map.of("made", tokens.create(requester, name.strip(), scope), "address", address));
    }

    @PostMapping("/tokens/{tokenId}/revoke")
    RedirectBackView revoke(Requester requester, @PathVariable long tokenId) {
        return RedirectBackView.success("The token \"%s\" is revoked."
                .formatted(tokens.revoke(requester, tokenId).name()));
    }
}
