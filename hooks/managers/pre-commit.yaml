  - repo: local
    hooks:
      - id: uelint
        name: uelint
        entry: uelint hook files
        language: system
        files: (?i)\.(h|hpp|inl|cpp|cc|cxx|ini|build\.cs|uproject|uplugin|uasset|umap)$
        always_run: true
        require_serial: true
        stages: [@STAGES@]
