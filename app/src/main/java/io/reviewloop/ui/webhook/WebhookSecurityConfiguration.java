package io.reviewloop.ui.webhook;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.web.SecurityFilterChain;

/** GitHub has neither a token nor a session, so {@link WebhookController} checks the signature instead. */
@Configuration(proxyBeanMethods = false)
class WebhookSecurityConfiguration {
    @Bean
    @Order(-1)
    SecurityFilterChain webhooks(HttpSecurity http) {
        return http.securityMatcher(WebhookController.PATH)
                .csrf(csrf -> csrf.disable())
                .sessionManagement(sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
                .logout(logout -> logout.disable())
                .authorizeHttpRequests(requests -> requests.anyRequest().permitAll())
                .build();
    }
}
