"""Each kind of result as a self-contained HTML page, and the sections that pages share.

curves   from an Outlook: curve_section, cut_line_section
clubs    from an Outlook: club_section, position_section
fit      from a FitResult: parameter_section, check_section, sampler_section
"""
