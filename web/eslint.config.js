import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    rules: {
      // tsc knows the browser's and Node's globals, and checks every name.
      "no-undef": "off",
      eqeqeq: "error",
      "no-shadow": "error",
      "prefer-const": "error",
      // Kernel names are arbitrary text, so nothing may be parsed as markup or code.
      "no-eval": "error",
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
  {
    // The build joins the modules into one, which leaves nowhere to rename an import.
    files: ["page/*.js"],
    rules: {
      "no-restricted-syntax": [
        "error",
        "ImportDefaultSpecifier",
        "ImportNamespaceSpecifier",
        "ImportExpression",
      ],
    },
  },
];
