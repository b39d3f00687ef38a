// Starts Swagger UI at /docs, without the validator on its makers' site.

window.SwaggerUIBundle({
  url: "/openapi.json",
  domNode: document.querySelector("main"),
  deepLinking: true,
  validatorUrl: null,
});
