@import gg.jte.Content
@param String title
@param String section
@param Content content
<!DOCTYPE html>
<html lang="en">
@template.part.head(title)
<body>
  <a class="skip" href="#main">Skip to the content</a>
  <header class="top">
    <div>
      <a class="brand" href="/">@template.part.brand()</a>
      <nav aria-label="Sections">
        <a href="/" aria-current="${section.equals("overview") ? "page" : null}">Overview</a>
        <a href="/runs" aria-current="${section.equals("runs") ? "page" : null}">Runs</a>
        <a href="/search" aria-current="${section.equals("search") ? "page" : null}">Find an item</a>
        <a href="/connectors" aria-current="${section.equals("connectors") ? "page" : null}">Connectors</a>
      </nav>
      <form method="post" action="/logout"><button id="log-out">Log out</button></form>
    </div>
  </header>
  <p id="offline" role="alert" hidden>The worker does not answer, so these figures may be old. Trying again…</p>
  <main id="main">
    ${content}
  </main>
  <script src="/assets/htmx.js"></script>
  <script src="/assets/console.js"></script>
</body>
</html>
