package dev.weir.gateway;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.weir.gateway.Chromium.MARKUP;
import static org.assertj.core.api.BDDAssertions.then;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A secured stream in the console, in a browser. */
class SecuredPagesTest {
    @RegisterExtension
    final Chromium tab = new Chromium();

    @Test
    void aStreamIsSecuredGrantedAndRevokedOnItsPageWhichDecryptsItAcrossARotation() {
        try (Server server = Server.inMemory(Gateway.builder(), same -> same)) {
            server.post("/processors/new", "id=total&operator=sum&field=n&inputs=pulse")
                    .ok();
            Page page = tab.open(server.gateway().uri(), "streams?name=pulse");
            assertThat(page.locator(".card .badge")).hasText("open");
            tab.named(AriaRole.COMBOBOX, "Protection").selectOption("forced");
            tab.enter(tab.button("Apply"));
            assertThat(page.locator(".lock")).hasText("secured");
            tab.named(AriaRole.TEXTBOX, "Grantee").fill(MARKUP);
            page.keyboard().press("Enter");
            assertThat(tab.rows("Grantees")).containsText(MARKUP);

            server.post("/streams/pulse", "{\"n\":61}").ok();
            assertThat(tab.rows("Entries")).containsText("61");
            then(server.get("/console/tail?stream=pulse").body())
                    .contains("$encrypted")
                    .doesNotContain("\"n\"");
            tab.button("Revoke " + MARKUP).click();
            tab.button("Revoke").click();
            assertThat(page.getByText("the key is rotated")).isVisible();
            then(server.gateway().policies().of("pulse").grantees()).isEmpty();
            server.post("/streams/pulse", "{\"n\":\"faint\"}").ok();
            assertThat(tab.rows("Entries").first()).containsText("faint");

            tab.link("total").click();
            assertThat(page.getByText("Forced by")).containsText("pulse");
            tab.open(server.gateway().uri(), "composites");
            assertThat(tab.rows("Failed items")).containsText("is not a number, but \"faint\"");
        }
    }
}
